import { expect, MalformedCall } from './call-syntax.js';
import type { Cursor, Reading } from './cursor.js';

const MAX_DEPTH = 128;
// eslint-disable-next-line no-control-regex -- JSON forbids these in a string.
const STRING_CHARACTER = /[^"\\\u0000-\u001f]/;
const SCALAR = /^(?:true|false|null|-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?)$/;

/** Reads past one JSON value, and throws `MalformedCall` if it is not one. */
export function* skipValue(cursor: Cursor, depth = 0): Reading {
  if (depth > MAX_DEPTH) throw new MalformedCall();
  const skipInner = () => skipValue(cursor, depth + 1);
  switch (yield* cursor.peek()) {
    case '{':
      yield* readMembers(cursor, skipInner);
      break;
    case '[':
      yield* readItems(cursor, '[', ']', skipInner);
      break;
    case '"':
      yield* skipString(cursor);
      break;
    default:
      if (!SCALAR.test(yield* cursor.span(/[\w.+-]/))) throw new MalformedCall();
  }
}

export function readMembers(cursor: Cursor, readValue: (key: string) => Reading): Reading {
  return readItems(cursor, '{', '}', function* () {
    const key = yield* readString(cursor);
    yield* cursor.spaces();
    yield* expect(cursor, ':');
    yield* cursor.spaces();
    yield* readValue(key);
  });
}

export function* readString(cursor: Cursor): Reading<string> {
  let json = '';
  yield* cursor.copying(skipString(cursor), (text) => (json += text));
  return JSON.parse(json) as string;
}

function* readItems(cursor: Cursor, open: string, close: string, readItem: () => Reading): Reading {
  yield* expect(cursor, open);
  yield* cursor.spaces();
  if (yield* cursor.accept(close)) return;
  do {
    yield* cursor.spaces();
    yield* readItem();
    yield* cursor.spaces();
  } while (yield* cursor.accept(','));
  yield* expect(cursor, close);
}

function* skipString(cursor: Cursor): Reading {
  yield* expect(cursor, '"');
  for (;;) {
    yield* cursor.span(STRING_CHARACTER);
    if (yield* cursor.accept('"')) return;
    yield* expect(cursor, '\\');
    const isValid = (yield* cursor.accept('u'))
      ? (yield* cursor.span(/[0-9a-f]/i, 4)).length === 4
      : (yield* cursor.span(/["\\/bfnrt]/, 1)).length === 1;
    if (!isValid) throw new MalformedCall();
  }
}
