import { closest, distance } from 'fastest-levenshtein';
import type { Refuse } from './config-error.js';
import type { Rule } from './schema.js';

export type KeyPath = readonly (string | number)[];
export type RefuseAt = (path: KeyPath, problem: string) => never;

/** Every scalar is still the text that was typed, so the key `0123` keeps its zero. */
export type Written = string | null | readonly Written[] | ReadonlyMap<unknown, Written>;

const TRUE = /^(true|yes|on|1)$/i;
const FALSE = /^(false|no|off|0)$/i;
const DECIMAL = /^[+-]?(\d+(_\d+)*\.?\d*|\.\d+)(e[+-]?\d+)?$/i;

/**
 * Gives what was written the types and defaults of its rule. A null is the same as absent.
 * No message repeats a value, since any of them could be a misplaced secret.
 */
export function conform(written: Written, rule: Rule, path: KeyPath, refuseAt: RefuseAt): unknown {
  const refuse: Refuse = (problem) => refuseAt(path, problem);
  if (rule.type === 'array') return conformList(written, rule, path, refuseAt);
  if (rule.type !== 'object') return conformScalar(written, rule, refuse);

  if (rule.switchable && typeof written === 'string') {
    if (FALSE.test(written)) return undefined;
    if (TRUE.test(written)) return {};
  }
  if (written !== null && !isMapping(written)) refuse(`must be ${describe(rule)}.`);
  const entries = new Map<string, Written>();
  for (const [name, value] of written ?? []) {
    if (typeof name !== 'string' || name.trim() === '') refuse('has an entry without a name.');
    entries.set(name, value);
  }
  const { values } = rule;
  if (!values) return conformKeys(entries, rule, path, refuseAt);
  return new Map(
    [...entries].map(([name, value]) => [name, conform(value, values, [...path, name], refuseAt)]),
  );
}

/** What a rule accepts, as a phrase. */
export function describe(rule: Rule): string {
  if (rule.enum) return `one of ${rule.enum.join(', ')}`;
  switch (rule.type) {
    case 'string':
      return 'text';
    case 'boolean':
      return 'true or false';
    case 'array':
      return 'a list';
    case 'object':
      return `${rule.switchable ? 'true, false or ' : ''}a mapping of "name: value" lines`;
    default: {
      const kind = rule.type === 'integer' ? 'a whole number' : 'a number';
      if (rule.minimum === undefined) return kind;
      return `${kind} from ${rule.minimum}${rule.maximum === undefined ? '' : ` to ${rule.maximum}`}`;
    }
  }
}

export function isMapping(written: Written): written is ReadonlyMap<unknown, Written> {
  return written instanceof Map;
}

function conformScalar(written: Written, rule: Rule, refuse: Refuse): unknown {
  if (written === '' || written === null) refuse('is empty. Give it a value, or remove it.');
  if (typeof written !== 'string') {
    const hint = rule.type === 'string' ? ' Quote text that starts with { or [.' : '';
    refuse(`must be ${describe(rule)}, not a list or a mapping.${hint}`);
  }
  const word = written.trim().toLowerCase();
  if (rule.enum) {
    if (rule.enum.includes(word)) return word;
    refuse(`must be ${describe(rule)}. Did you mean "${closest(word, rule.enum)}"?`);
  }
  if (rule.type === 'string') return written;
  if (rule.type === 'boolean') {
    if (TRUE.test(word) || FALSE.test(word)) return TRUE.test(word);
  } else if (DECIMAL.test(word)) {
    const value = Number(word.replaceAll('_', ''));
    const inRange = value >= (rule.minimum ?? -Infinity) && value <= (rule.maximum ?? Infinity);
    if (inRange && (rule.type === 'number' || Number.isSafeInteger(value))) return value;
  }
  return refuse(`must be ${describe(rule)}.`);
}

function conformList(written: Written, rule: Rule, path: KeyPath, refuseAt: RefuseAt): unknown[] {
  const { items = { type: 'string' }, minItems = 0 } = rule;
  const entries = typeof written === 'string' || isMapping(written) ? [written] : (written ?? []);
  if (entries.length < minItems) refuseAt(path, 'is empty. Give it a value, or remove it.');
  return entries.map((entry, index) => conform(entry, items, [...path, index], refuseAt));
}

function conformKeys(
  entries: ReadonlyMap<string, Written>,
  { properties = {}, required = [] }: Rule,
  path: KeyPath,
  refuseAt: RefuseAt,
): Record<string, unknown> {
  for (const name of entries.keys()) {
    if (Object.hasOwn(properties, name)) continue;
    refuseAt([...path, name], `is not a known key. ${suggest(name, properties)}`);
  }
  const result: Record<string, unknown> = {};
  for (const [name, rule] of Object.entries(properties)) {
    const written = entries.get(name) ?? null;
    if (written !== null || rule.default instanceof Map) {
      result[name] = conform(written, rule, [...path, name], refuseAt);
    } else if (rule.default !== undefined) {
      result[name] = rule.default;
    } else if (required.includes(name)) {
      refuseAt(path, `needs "${name}".`);
    }
  }
  return result;
}

/** Also looks one level down, for a key that has lost its indentation. */
function suggest(typed: string, properties: Readonly<Record<string, Rule>>): string {
  const word = typed.slice(0, 64).toLowerCase();
  const names = Object.keys(properties);
  const nearest = names.find((name) => name.startsWith(`${word}_`)) ?? closest(word, names);
  if (distance(word, nearest) > 2) {
    for (const [section, rule] of Object.entries(properties)) {
      const inner = (rule.items ?? rule).properties ?? {};
      if (Object.hasOwn(inner, word)) return `Did you mean "${word}" under "${section}"?`;
    }
  }
  return `Did you mean "${nearest}"?`;
}
