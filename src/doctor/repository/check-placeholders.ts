import { type ModelFolder, PLACEHOLDER } from './model-folder.js';
import type { Problem } from './problem.js';
import { type Field, textAt } from './text-proto.js';

/** NVIDIA's templates have dozens of optional parameters, which would bury everything else. */
const MAX_LISTED_SINGLY = 6;

interface Unfilled {
  readonly name: string;
  readonly value: string;
  readonly line: number;
}

export function checkPlaceholders(model: ModelFolder): Problem[] {
  const required: Unfilled[] = [];
  const optional: Unfilled[] = [];
  for (const field of model.config?.fields ?? []) {
    const key = field.name === 'parameters' ? textAt(field, 'key') : undefined;
    for (const { name, line, scalar } of leavesOf(field)) {
      if (!scalar || !PLACEHOLDER.test(scalar.text)) continue;
      const hasDefault = key !== undefined && scalar.kind === 'string' && !isNeeded(key, model);
      (hasDefault ? optional : required).push({ name: key ?? name, value: scalar.text, line });
    }
  }
  const listed = ({ name, value }: Unfilled): string => `${name}: ${value}`;
  const together = optional.map(({ value }) => value).join(', ');
  return [
    ...required.map((one) => model.problem('unfilled-template/required', listed(one), one.line)),
    ...(optional.length > MAX_LISTED_SINGLY
      ? [model.problem('unfilled-template', `From here on: ${together}`, optional[0]?.line)]
      : optional.map((one) => model.problem('unfilled-template', listed(one), one.line))),
  ];
}

/** Where placeholders stop a load, the harmless ones have the same cause and the same fix. */
export function withOneTemplateCause(problems: readonly Problem[]): readonly Problem[] {
  const rule = 'unfilled-template/required' as const;
  if (!problems.some((problem) => problem.rule === rule)) return problems;
  const optional = problems.filter((problem) => problem.rule === 'unfilled-template');
  return [
    ...problems.filter((problem) => !optional.includes(problem)),
    ...optional.map((problem) => ({ ...problem, rule })),
  ];
}

function leavesOf(field: Field): Field[] {
  return field.scalar ? [field] : field.fields.flatMap(leavesOf);
}

/** The engine's own model reads a tokenizer only for guided decoding. */
function isNeeded(key: string, model: ModelFolder): boolean {
  if (!model.runsEngine) return key === 'tokenizer_dir' || key === 'tokenizer_type';
  if (key === 'gpt_model_path') return !model.filledParameter('encoder_model_path')?.value;
  return key === 'gpt_model_type';
}
