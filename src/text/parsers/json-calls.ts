import { isObject, tryParseJson } from '../json.js';
import { type CallSink, expect, MalformedCall } from './call-syntax.js';
import type { Cursor, Reading } from './cursor.js';
import { readMembers, readString, skipValue } from './json-reader.js';

/** Reads one call written as `{"name": …, "arguments": …}`, or a list of them. */
export function* readJsonCalls(cursor: Cursor, calls: CallSink): Reading {
  yield* cursor.spaces();
  if (!(yield* cursor.accept('['))) {
    yield* readCall(cursor, calls);
    return;
  }
  do {
    yield* cursor.spaces();
    yield* readCall(cursor, calls);
    yield* cursor.spaces();
  } while (yield* cursor.accept(','));
  yield* expect(cursor, ']');
}

/** Reads an object, or a string that holds one, as small models sometimes write it. */
export function* readArguments(cursor: Cursor, calls: CallSink): Reading {
  if ((yield* cursor.peek()) === '{') {
    yield* cursor.copying(skipValue(cursor), (text) => calls.arguments(text));
    return;
  }
  const json = yield* readString(cursor);
  if (!isObject(tryParseJson(json))) throw new MalformedCall();
  calls.arguments(json);
}

/** The start of a call. It stops before a space, which belongs to the model's next token. */
export function jsonCallOpening(name: string | undefined, argumentsKey = 'arguments'): string {
  return name === undefined ? '{"name":' : `{"name": ${JSON.stringify(name)}, "${argumentsKey}":`;
}

function* readCall(cursor: Cursor, calls: CallSink): Reading {
  const seen = new Set<string>();
  yield* readMembers(cursor, function* (spelling) {
    const key = spelling === 'parameters' ? 'arguments' : spelling;
    if (seen.has(key)) throw new MalformedCall();
    seen.add(key);
    if (key === 'name') calls.name(yield* readString(cursor));
    else if (key === 'arguments') yield* readArguments(cursor, calls);
    else if (key === 'id' || key === 'type') yield* skipValue(cursor);
    else throw new MalformedCall();
  });
  if (!seen.has('arguments')) calls.arguments('{}');
  calls.complete();
}
