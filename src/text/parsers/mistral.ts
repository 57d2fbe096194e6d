import {
  expect,
  MAX_NAME_CHARACTERS,
  randomAlphanumeric,
  type ToolFormatFamily,
} from './call-syntax.js';
import { jsonCallOpening, readArguments, readJsonCalls } from './json-calls.js';

const OPEN = '[TOOL_CALLS]';
const ID = '[CALL_ID]';
const ARGUMENTS = '[ARGS]';

/** Older models write `[TOOL_CALLS]` and a JSON list; newer ones `[TOOL_CALLS]name[ARGS]{…}`. */
export const mistral: ToolFormatFamily = {
  recognises: (source) => source.includes(OPEN),
  formatFor: (source) => ({
    name: 'mistral',
    markers: [OPEN, ...[ID, ARGUMENTS].filter((marker) => source.includes(marker))],
    openers: [OPEN],
    // The template refuses any other id when the call comes back in the history.
    newCallId: () => randomAlphanumeric(9),
    callOpening(name) {
      if (!source.includes(ARGUMENTS)) return `${OPEN}[${jsonCallOpening(name)}`;
      if (name === undefined) return OPEN;
      return OPEN + name + (source.includes(ID) ? ID : ARGUMENTS);
    },
    *read(cursor, calls) {
      yield* cursor.spaces();
      const name = yield* cursor.span(/[^[{\s]/, MAX_NAME_CHARACTERS);
      if (name === '') {
        yield* readJsonCalls(cursor, calls);
        return;
      }
      calls.name(name);
      if (yield* cursor.accept(ID)) yield* cursor.span(/[\w-]/, MAX_NAME_CHARACTERS);
      if ((yield* cursor.peek()) !== '{') yield* expect(cursor, ARGUMENTS);
      yield* cursor.spaces();
      yield* readArguments(cursor, calls);
      calls.complete();
    },
  }),
};
