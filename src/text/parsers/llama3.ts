import type { ToolFormatFamily } from './call-syntax.js';
import { jsonCallOpening, readJsonCalls } from './json-calls.js';

/** Llama 3.1 to 3.3: the answer is `{"name": …, "parameters": …}`, or several with `;` between. */
export const llama3: ToolFormatFamily = {
  recognises: (source) => source.includes('<|start_header_id|>') && /"parameters\\?":/.test(source),
  formatFor: () => ({
    name: 'llama3',
    // The tag is optional, so calls are read also where a backend strips it.
    markers: [],
    openers: ['<|python_tag|>'],
    bareOpeners: ['{'],
    callOpening: (name) => jsonCallOpening(name, 'parameters'),
    *read(cursor, calls) {
      do {
        yield* readJsonCalls(cursor, calls);
        yield* cursor.spaces();
        if (yield* cursor.accept(';')) yield* cursor.spaces();
      } while ((yield* cursor.peek()) === '{');
    },
  }),
};
