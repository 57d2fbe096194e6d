import type { Rule } from './rule.js';
import { ENGINE_RULES } from './rules/engine.js';
import { SETTING_RULES } from './rules/settings.js';
import { UNKNOWN_RULES } from './rules/unknown.js';

const ALL = [...ENGINE_RULES, ...SETTING_RULES, ...UNKNOWN_RULES] as const;

export type FindingId = (typeof ALL)[number]['id'];

/** Where several match one text, the first wins. */
export const RULES: readonly Rule[] = ALL;
