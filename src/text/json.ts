import { readFile } from 'node:fs/promises';
import { messageOf } from '../core/errors.js';
import type { JsonObject } from '../core/request.js';

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** The value if it is an object, else an empty one, so that optional sections read alike. */
export function objectOf(value: unknown): JsonObject {
  return isObject(value) ? value : {};
}

/** The items of a list, or a lone value as a list of one. */
export function listOf(value: unknown): readonly unknown[] {
  if (Array.isArray(value)) return value;
  return value === undefined || value === null ? [] : [value];
}

/** Undefined for text that is not JSON. */
export function tryParseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Undefined for a file that does not exist. */
export async function readText(path: string): Promise<string | undefined> {
  try {
    const text = await readFile(path, 'utf8');
    return text.startsWith('\uFEFF') ? text.slice(1) : text;
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === 'ENOENT' || code === 'ENOTDIR') return undefined;
    throw error;
  }
}

/** Undefined for a file that does not exist. */
export async function readObject(
  path: string,
  parse: (text: string) => unknown = parsePythonJson,
): Promise<JsonObject | undefined> {
  const text = await readText(path);
  if (text === undefined) return undefined;
  try {
    return objectOf(parse(text));
  } catch (cause) {
    throw new Error(`${path} is malformed: ${messageOf(cause)}`, { cause });
  }
}

/** Python writes `Infinity` and `NaN` bare, and some models' config.json has them. */
function parsePythonJson(text: string): unknown {
  return (
    tryParseJson(text) ??
    JSON.parse(
      text.replace(/("(?:[^"\\]|\\.)*")|-?Infinity|NaN/g, (_, quoted?: string) => quoted ?? 'null'),
    )
  );
}
