import { access, readdir } from 'node:fs/promises';
import { isAbsolute, join } from 'node:path';
import { parse as parseYaml } from 'yaml';
import type { BackendModel } from '../core/backend.js';
import type { JsonObject } from '../core/request.js';
import { objectOf, readObject } from './json.js';

export interface ContextLength {
  readonly tokens: number;
  readonly source: string;
}

/** A path as Triton sees it, or a hub id. */
export interface TokenizerHint {
  readonly location: string;
  readonly revision?: string;
  readonly source: string;
}

/** What a model's own files say about it. */
export interface ModelFiles {
  readonly tokenizer?: TokenizerHint;
  readonly context?: ContextLength;
  readonly maxPromptTokens?: number;
  readonly engineBatchSize?: number;
  readonly vocabularySize?: number;
  readonly loraNames?: readonly string[];
}

/** Files say "no limit" with 1e30 or the largest integer. */
const LARGEST_COUNT = 100_000_000;

export function countOf(value: unknown): number | undefined {
  const count = typeof value === 'string' ? Number(value) : value;
  const isCount = typeof count === 'number' && Number.isInteger(count);
  return isCount && count > 0 && count <= LARGEST_COUNT ? count : undefined;
}

export async function readModelFiles(
  repository: string | undefined,
  model: Pick<BackendModel, 'engine' | 'paths'>,
): Promise<ModelFiles> {
  const folders = repository ? await foldersOf(join(repository, model.engine)) : [];
  for (const folder of folders) {
    const vllm = await readObject(join(folder, 'model.json'));
    if (vllm) {
      const adapters = await readObject(join(folder, 'multi_lora.json'));
      return {
        tokenizer: tokenizerIn(vllm, join(folder, 'model.json')),
        context: contextIn(vllm, 'max_model_len', join(folder, 'model.json')),
        loraNames: /^true$/i.test(String(vllm.enable_lora)) ? Object.keys(adapters ?? {}) : [],
      };
    }
    const llmApi = await readObject(join(folder, 'model.yaml'), parseYaml);
    if (llmApi) {
      return {
        tokenizer: tokenizerIn(llmApi, join(folder, 'model.yaml')),
        context: contextIn(
          { ...objectOf(llmApi.build_config), ...llmApi },
          'max_seq_len',
          join(folder, 'model.yaml'),
        ),
        engineBatchSize: countOf(llmApi.max_batch_size),
      };
    }
  }
  const { engineDirectory } = model.paths;
  const declared =
    engineDirectory && (await findFolder(engineDirectory, 'config.json', repository));
  for (const folder of declared ? [declared] : folders) {
    const config = await readObject(join(folder, 'config.json'));
    if (config) return engineLimits(config, join(folder, 'config.json'));
  }
  return {};
}

/**
 * Finds the folder with `file` that Triton knows as `path`. Triton may have the repository mounted
 * elsewhere, so ever shorter endings of the path are tried under ours.
 */
export async function findFolder(
  path: string,
  file: string,
  repository: string | undefined,
): Promise<string | undefined> {
  const names = path.split('/').filter((name) => name !== '' && name !== '..');
  const mapped = repository ? names.map((_, start) => join(repository, ...names.slice(start))) : [];
  for (const folder of isAbsolute(path) ? [path, ...mapped] : mapped.slice(0, 1)) {
    if (
      await access(join(folder, file)).then(
        () => true,
        () => false,
      )
    )
      return folder;
  }
  return undefined;
}

/** The newest version's folder, which Triton serves by default, then the model's own. */
async function foldersOf(modelFolder: string): Promise<string[]> {
  const names = await readdir(modelFolder).catch(() => []);
  const [newest] = names.filter((name) => /^\d+$/.test(name)).sort((a, b) => Number(b) - Number(a));
  return newest ? [join(modelFolder, newest), modelFolder] : [modelFolder];
}

function tokenizerIn(config: JsonObject, file: string): TokenizerHint | undefined {
  const key = config.tokenizer ? 'tokenizer' : 'model';
  const location = config[key];
  if (typeof location !== 'string') return undefined;
  const revision = config.tokenizer_revision ?? config.revision;
  return {
    location,
    revision: typeof revision === 'string' ? revision : undefined,
    source: `'${key}' in ${file}`,
  };
}

function contextIn(config: JsonObject, key: string, file: string): ContextLength | undefined {
  const tokens = countOf(config[key]);
  return tokens ? { tokens, source: `${key} in ${file}` } : undefined;
}

/** Older engines have `builder_config`, with separate limits for the prompt and the answer. */
function engineLimits(config: JsonObject, file: string): ModelFiles {
  const build = objectOf(config.build_config ?? config.builder_config);
  const plugins = objectOf(build.plugin_config);
  const maxInput = countOf(build.max_input_len);
  const maxOutput = countOf(build.max_output_len);
  const whole = contextIn(build, 'max_seq_len', file);
  const summed =
    maxInput && maxOutput
      ? { tokens: maxInput + maxOutput, source: `max_input_len + max_output_len in ${file}` }
      : undefined;
  // Such an engine records a default max_input_len, and takes longer prompts all the same.
  const ignoresMaxInput = whole && plugins.context_fmha && plugins.remove_input_padding;
  return {
    context: whole ?? summed,
    maxPromptTokens: ignoresMaxInput ? undefined : maxInput,
    engineBatchSize: countOf(build.max_batch_size),
    vocabularySize: countOf(objectOf(config.pretrained_config).vocab_size ?? build.vocab_size),
  };
}
