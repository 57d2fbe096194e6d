import type { Rule } from './rule.js';
import { CRASH_RULES } from './rules/crashes.js';
import { ENGINE_RULES } from './rules/engine.js';
import { FOLLOW_ON_RULES } from './rules/follow-on.js';
import { INSTALLATION_RULES } from './rules/installation.js';
import { LIVE_RULES } from './rules/live.js';
import { MODEL_FILE_RULES } from './rules/model-files.js';
import { REPOSITORY_RULES } from './rules/repository.js';
import { REQUEST_RULES } from './rules/requests.js';
import { RESOURCE_RULES } from './rules/resources.js';
import { SERVING_RULES } from './rules/serving.js';
import { SETTING_RULES } from './rules/settings.js';
import { UNKNOWN_RULES } from './rules/unknown.js';
import { VLLM_RULES } from './rules/vllm.js';

const ALL = [
  ...REPOSITORY_RULES,
  ...VLLM_RULES,
  ...RESOURCE_RULES,
  ...MODEL_FILE_RULES,
  ...INSTALLATION_RULES,
  ...ENGINE_RULES,
  ...REQUEST_RULES,
  ...SETTING_RULES,
  ...CRASH_RULES,
  ...FOLLOW_ON_RULES,
  ...LIVE_RULES,
  ...SERVING_RULES,
  ...UNKNOWN_RULES,
] as const;

type NameOf<R> = R extends { id: infer Id extends string }
  ? R extends { variant: infer Variant extends string }
    ? `${Id}/${Variant}`
    : Id
  : never;

/** An id, or `id/variant`. */
export type RuleName = NameOf<(typeof ALL)[number]>;

/** Causes come before their effects. Where several rules match one text, the first wins. */
export const RULES: readonly Rule[] = ALL;

export function ruleNamed(name: RuleName): Rule {
  const [id, variant] = name.split('/');
  const rule = RULES.find((candidate) => candidate.id === id && candidate.variant === variant);
  if (!rule) throw new Error(`No rule is named '${name}'.`);
  return rule;
}
