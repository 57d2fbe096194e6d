import type { ToolFormatFamily } from './call-syntax.js';
import { jsonCallOpening, readJsonCalls } from './json-calls.js';

const OPEN = '<tool_call>';
const CLOSE = '</tool_call>';
/** Granite 3 follows this with a list of calls, and closes nothing. */
const OPEN_LIST = '<|tool_call|>';

/** Hermes, Qwen and Granite: `<tool_call>{"name": …, "arguments": …}</tool_call>`. */
export const hermes: ToolFormatFamily = {
  recognises: (source) => source.includes(OPEN) || source.includes(OPEN_LIST),
  formatFor(source) {
    const usesList = source.includes(OPEN_LIST);
    return {
      name: 'hermes',
      markers: usesList ? [OPEN_LIST] : [OPEN, CLOSE],
      openers: [OPEN, OPEN_LIST],
      callOpening: (name) => (usesList ? `${OPEN_LIST}[` : `${OPEN}\n`) + jsonCallOpening(name),
      *read(cursor, calls) {
        do {
          yield* readJsonCalls(cursor, calls);
          yield* cursor.spaces();
        } while ((yield* cursor.peek()) === '{');
        yield* cursor.accept(CLOSE);
      },
    };
  },
};
