import { join } from 'node:path';
import type { RuleName } from '../../diagnosis/rules.js';
import { encodingOf } from '../log/decode.js';
import { violationsIn } from './config-schema.js';
import { isFolder, namesIn, readSmallFile } from './files.js';
import type { Problem } from './problem.js';
import { TextProtoError } from './text-proto-tokens.js';
import { type Field, fieldAt, fieldsNamed, parseTextProto, textAt } from './text-proto.js';

const CONFIG = 'config.pbtxt';
export const PLACEHOLDER = /\$\{\w+\}/;

export interface Setting {
  readonly value: string;
  readonly line: number;
}

/** One model's folder, as Triton would read it. */
export class ModelFolder {
  readonly path: string;
  readonly hasConfigFile: boolean;
  /** Absent when there is no file, or it does not parse. */
  readonly config: Field | undefined;
  readonly syntaxProblems: Problem[] = [];
  /** The version that Triton loads by default: the highest. */
  readonly versionPath: string | undefined;

  constructor(
    readonly repository: string,
    readonly name: string,
  ) {
    this.path = join(repository, name);
    const names = namesIn(this.path);
    const version = names
      .filter((entry) => /^(?:0|[1-9]\d*)$/.test(entry) && isFolder(join(this.path, entry)))
      .sort((a, b) => Number(a) - Number(b))
      .at(-1);
    this.versionPath = version && join(this.path, version);
    this.hasConfigFile = names.includes(CONFIG);
    this.config = this.hasConfigFile ? this.#readConfig() : undefined;
  }

  get runsEngine(): boolean {
    return (
      textAt(this.config, 'backend') === 'tensorrtllm' ||
      this.parameter('gpt_model_type') !== undefined
    );
  }

  get isBls(): boolean {
    return this.parameter('accumulate_tokens') !== undefined;
  }

  get steps(): Field[] {
    return fieldsNamed(fieldAt(this.config, 'ensemble_scheduling'), 'step');
  }

  /** Undefined while it is a placeholder. */
  get decoupled(): boolean | undefined {
    const value = textAt(this.config, 'model_transaction_policy', 'decoupled') ?? 'false';
    return PLACEHOLDER.test(value) ? undefined : /^[t1]/i.test(value);
  }

  /** NaN while it is a placeholder. */
  get maxBatchSize(): number {
    return Number(textAt(this.config, 'max_batch_size') ?? 0);
  }

  /** NaN while it is a placeholder. */
  get instanceCount(): number {
    const groups = fieldsNamed(this.config, 'instance_group');
    return Math.max(
      1,
      groups.reduce((sum, group) => sum + Number(textAt(group, 'count') ?? 1), 0),
    );
  }

  parameter(key: string): Setting | undefined {
    const entry = fieldsNamed(this.config, 'parameters').findLast((p) => textAt(p, 'key') === key);
    const scalar = fieldAt(entry, 'value', 'string_value')?.scalar;
    return entry && { value: scalar?.text ?? '', line: scalar?.line ?? entry.line };
  }

  filledParameter(key: string): Setting | undefined {
    const setting = this.parameter(key);
    return setting && !PLACEHOLDER.test(setting.value) ? setting : undefined;
  }

  lineOf(...path: string[]): number | undefined {
    return fieldAt(this.config, ...path)?.line;
  }

  /** A problem in this model's config.pbtxt. */
  problem(rule: RuleName, text: string, line: number | undefined): Problem {
    return { rule, model: this.name, text, file: join(this.path, CONFIG), line };
  }

  #readConfig(): Field | undefined {
    const report = (text: string, line: number): void => {
      this.syntaxProblems.push(this.problem('config-syntax-error', text, line));
    };
    const bytes = readSmallFile(join(this.path, CONFIG));
    const encoding = encodingOf(bytes);
    if (encoding !== 'utf-8') report('The file is UTF-16, which Triton cannot read.', 1);
    else if (bytes.toString('utf8', 0, 3) === '\uFEFF') {
      report('The file starts with a byte order mark, which Triton cannot read.', 1);
    }
    try {
      const config = parseTextProto(new TextDecoder(encoding).decode(bytes));
      const violations = violationsIn(config);
      for (const { text, line } of violations) report(text, line);
      return violations.length === 0 ? config : undefined;
    } catch (error) {
      if (!(error instanceof TextProtoError)) throw error;
      report(error.message, error.line);
      return undefined;
    }
  }
}
