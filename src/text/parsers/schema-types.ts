import type { JsonObject } from '../../core/request.js';
import { listOf, objectOf, tryParseJson } from '../json.js';

const PYTHON_CONSTANTS = new Map([
  ['True', 'true'],
  ['False', 'false'],
  ['None', 'null'],
]);
const PYTHON_TOKEN = /"(?:[^"\\]|\\.)*"?|'((?:[^'\\]|\\.)*)'|True|False|None/gs;
const REQUOTED = new Map([
  ['"', '\\"'],
  ["\\'", "'"],
]);

/** The JSON types that a schema allows. Empty where it does not say. */
export function typesOf(schema: unknown, root: JsonObject): ReadonlySet<string> {
  const types = new Set<string>();
  // A set visits what is added during the loop, and each schema once, however references circle.
  const schemas = new Set([schema]);
  for (const each of schemas) {
    const { type, enum: values, const: constant, anyOf, oneOf, allOf, $ref } = objectOf(each);
    for (const name of listOf(type)) types.add(name === 'integer' ? 'number' : String(name));
    for (const value of listOf(values)) types.add(typeOf(value));
    if (constant !== undefined) types.add(typeOf(constant));
    for (const branch of [anyOf, oneOf, allOf].flatMap(listOf)) schemas.add(branch);
    if (typeof $ref === 'string') {
      schemas.add(
        $ref
          .split('/')
          .slice(1)
          .reduce<unknown>((parent, key) => objectOf(parent)[key], root),
      );
    }
  }
  return types;
}

/** Bare text as JSON: itself where it is a value of an allowed type, and otherwise a string. */
export function typedJson(text: string, types: ReadonlySet<string>): string {
  const json = fromPython(text.trim());
  const value = tryParseJson(json);
  const fits = !types.has('string') || (typeof value !== 'string' && types.has(typeOf(value)));
  return value !== undefined && fits ? json : JSON.stringify(text);
}

/** Templates show the model earlier values as Python prints them, and it writes them so too. */
function fromPython(text: string): string {
  return text.replace(PYTHON_TOKEN, (token, singleQuoted?: string) => {
    if (singleQuoted === undefined) return PYTHON_CONSTANTS.get(token) ?? token;
    const escaped = singleQuoted.replace(/\\.|"/g, (part) => REQUOTED.get(part) ?? part);
    return `"${escaped}"`;
  });
}

function typeOf(value: unknown): string {
  if (value === null) return 'null';
  return Array.isArray(value) ? 'array' : typeof value;
}
