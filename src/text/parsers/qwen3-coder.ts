import type { JsonObject } from '../../core/request.js';
import { objectOf } from '../json.js';
import {
  type CallSink,
  expect,
  MalformedCall,
  MAX_NAME_CHARACTERS,
  type ToolFormatFamily,
} from './call-syntax.js';
import type { Cursor, Reading, TextSink } from './cursor.js';
import { typedJson, typesOf } from './schema-types.js';

const OPEN = '<tool_call>';
const CLOSE = '</tool_call>';
const FUNCTION = '<function=';
const PARAMETER = '<parameter=';

/** `<tool_call><function=name><parameter=key>value</parameter></function></tool_call>`. */
export const qwen3Coder: ToolFormatFamily = {
  recognises: (source) => source.includes(FUNCTION) && source.includes(PARAMETER),
  formatFor: () => ({
    name: 'qwen3_coder',
    markers: [OPEN, CLOSE],
    // The model often leaves out the outer tag.
    openers: [OPEN, FUNCTION],
    callOpening: (name) =>
      name === undefined ? `${OPEN}\n<function` : `${OPEN}\n${FUNCTION}${name}>\n`,
    *read(cursor, calls, opener) {
      if (opener === OPEN) {
        yield* cursor.spaces();
        yield* expect(cursor, FUNCTION);
      }
      do {
        yield* readFunction(cursor, calls);
        yield* cursor.spaces();
      } while (yield* cursor.accept(FUNCTION));
      yield* cursor.accept(CLOSE);
    },
  }),
};

function* readFunction(cursor: Cursor, calls: CallSink): Reading {
  const schema = calls.name(yield* readTagName(cursor)).parameters ?? {};
  const write: TextSink = (json) => calls.arguments(json);
  let separator = '';
  write('{');
  yield* cursor.spaces();
  while (yield* cursor.accept(PARAMETER)) {
    const key = yield* readTagName(cursor);
    write(`${separator}${JSON.stringify(key)}: `);
    yield* readValue(cursor, schema, key, write);
    yield* cursor.spaces();
    separator = ', ';
  }
  yield* expect(cursor, '</function>');
  write('}');
  calls.complete();
}

/** Values are bare text, so only the schema can tell the number 1 from the string "1". */
function* readValue(cursor: Cursor, schema: JsonObject, key: string, write: TextSink): Reading {
  const types = typesOf(objectOf(schema.properties)[key], schema);
  if (types.size === 1 && types.has('string')) {
    write('"');
    yield* readValueText(cursor, (text) => write(escapeForJson(text)));
    write('"');
    return;
  }
  let value = '';
  yield* readValueText(cursor, (text) => (value += text));
  write(typedJson(value, types));
}

/** One line break on each side belongs to the tags. */
function* readValueText(cursor: Cursor, sink: TextSink): Reading {
  yield* cursor.accept('\n');
  if (!(yield* cursor.until(['\n</parameter>', '</parameter>'], sink))) throw new MalformedCall();
}

function* readTagName(cursor: Cursor): Reading<string> {
  const name = yield* cursor.span(/[^<>\n]/, MAX_NAME_CHARACTERS);
  yield* expect(cursor, '>');
  return name.trim();
}

/** Unlike `JSON.stringify`, this leaves half a surrogate pair for the next piece to finish. */
function escapeForJson(text: string): string {
  return text.replace(/["\\\p{Cc}]/gu, (character) => JSON.stringify(character).slice(1, -1));
}
