import { Ajv } from 'ajv';
import fc from 'fast-check';
import { describe, expect, it, vi } from 'vitest';
import type { Delta } from '../../../src/core/answer.js';
import { TOOL_PARSERS, type ToolParserName } from '../../../src/core/settings.js';
import {
  OutputParser,
  type ReasoningMode,
  reasoningMode,
} from '../../../src/text/parsers/output-parser.js';
import { forcedCallSchema, toolFormatFor } from '../../../src/text/parsers/tool-formats.js';
import { SEEDED, splitsOf, textFrom } from '../fixtures.js';

const properties = {
  city: { type: 'string' },
  days: { type: 'integer' },
  exact: { type: 'boolean' },
  zip: { anyOf: [{ $ref: '#/$defs/Zip' }, { type: 'null' }] },
  tags: { type: 'array' },
};
const definitions = [
  {
    name: 'weather',
    parameters: { type: 'object', properties, $defs: { Zip: { type: 'string' } } },
  },
  { name: 'now' },
];

type Options = {
  format?: ToolParserName | 'guided';
  reasoning?: ReasoningMode;
  parallel?: boolean;
};

function start({ format, reasoning = 'none', parallel = true }: Options) {
  const deltas: Delta[] = [];
  const tools = format && {
    format: format === 'guided' ? format : toolFormatFor('', format)!,
    definitions,
    parallel,
  };
  return {
    deltas,
    parser: new OutputParser({ choice: 3, reasoning, tools }, (delta) => deltas.push(delta)),
  };
}

function parse(pieces: string[], options: Options) {
  const { deltas, parser } = start(options);
  for (const piece of pieces) parser.push(piece);
  parser.end();
  const result = {
    text: '',
    reasoning: '',
    calls: [] as [string, string][],
    called: parser.calledTools,
  };
  for (const delta of deltas) {
    if (delta.choice !== 3 || ('text' in delta && delta.text === ''))
      throw new Error('A stray delta');
    if (delta.type === 'tool-call') result.calls[delta.index] = [delta.name, ''];
    else if (delta.type === 'tool-arguments') result.calls[delta.index]![1] += delta.text;
    else result[delta.type] += delta.text;
  }
  return result;
}

const ARGUMENTS = '{"city": "北京 🦜 \\"}\\n</tool_call>", "days": 2}';
const WEATHER = `{"name": "weather", "arguments": ${ARGUMENTS}}`;
const NOW = '{"name": "now", "arguments": {}}';
const BOTH = [
  ['weather', ARGUMENTS],
  ['now', '{}'],
];
const xml = (name: string, values: Record<string, string> = {}) =>
  `<tool_call>\n<function=${name}>\n${Object.entries(values)
    .map(([key, value]) => `<parameter=${key}>\n${value}\n</parameter>\n`)
    .join('')}</function>\n</tool_call>`;

const TWO_CALLS: [Options['format'], string][] = [
  ['hermes', `<tool_call>\n${WEATHER}\n</tool_call>\n<tool_call>\n${NOW}\n</tool_call>\n`],
  ['hermes', `<|tool_call|>[${WEATHER}, {"name": "now"}]`],
  [
    'hermes',
    `<tool_call>{"arguments": ${JSON.stringify(ARGUMENTS)}, "name": "weather"}</tool_call><tool_call>${NOW}`,
  ],
  ['llama3', `${WEATHER.replace('arguments', 'parameters')}; ${NOW}`],
  ['llama3', `<|python_tag|>${WEATHER}\n${NOW}`],
  ['mistral', `[TOOL_CALLS] [${WEATHER}, ${NOW}]`],
  ['mistral', `[TOOL_CALLS]weather[ARGS]${ARGUMENTS}[TOOL_CALLS]now[CALL_ID]abcDEF123[ARGS]{}`],
  [
    'qwen3_coder',
    `${xml('weather', { city: '北京 🦜 "}\n</tool_call>', days: '2' })}\n${xml('now')}`,
  ],
  ['guided', ` [${WEATHER},${NOW}]`],
];

describe.each(TWO_CALLS)('%s (%#)', (format, output) => {
  it('reads the calls after reasoning, from any split', () => {
    fc.assert(
      fc.property(splitsOf(`<think>\nIt may <rain>.\n</think>\n\n${output}`), (pieces) => {
        expect(parse(pieces, { format, reasoning: 'detect' })).toEqual({
          text: '',
          reasoning: 'It may <rain>.',
          calls: BOTH,
          called: true,
        });
      }),
      { ...SEEDED, numRuns: 50 },
    );
  });

  it('gives the same for any split of damaged output, and only valid calls', () => {
    const damaged = fc
      .tuple(
        fc.nat(output.length),
        fc.nat(12),
        textFrom(['"', '{', '}', ' ', '\\', '<', 'x'.repeat(150)], 2),
      )
      .map(([at, length, insert]) => output.slice(0, at) + insert + output.slice(at + length));
    fc.assert(
      fc.property(damaged.chain(splitsOf), fc.boolean(), (pieces, parallel) => {
        const whole = parse([pieces.join('')], { format, parallel });
        expect(parse(pieces, { format, parallel })).toEqual(whole);
        if (!whole.called) expect(whole.text).toBe(pieces.join(''));
        for (const [, json] of whole.calls)
          if (json.length <= 128) expect(JSON.parse(json)).toBeTypeOf('object');
      }),
      { ...SEEDED, numRuns: 400 },
    );
  });

  it('returns a first call that was cut off as content', () => {
    for (let end = 0; end < output.indexOf('days'); end++) {
      const text = output.slice(0, end);
      expect(parse([text], { format })).toEqual({ text, reasoning: '', calls: [], called: false });
    }
  });

  it('reads each character a bounded number of times, however long the call', () => {
    const text = `<think>${'So. '.repeat(500)}</think>${output.replace('北京', 'far '.repeat(500))}`;
    const spies = (['charAt', 'charCodeAt'] as const).map((name) =>
      vi.spyOn(String.prototype, name),
    );
    const parses = vi.spyOn(JSON, 'parse');
    const { called } = parse(text.split(''), { format, reasoning: 'detect' });
    const looked = spies.reduce((sum, spy) => sum + spy.mock.calls.length, 0);
    const parsed = parses.mock.calls.reduce((sum, [json]) => sum + json.length, 0);
    vi.restoreAllMocks();
    expect(called).toBe(true);
    expect(looked).toBeGreaterThan(text.length);
    expect(looked + parsed).toBeLessThan(10 * text.length);
  });

  it('makes one call when they may not be parallel', () => {
    expect(parse([`${output} More.`], { format, parallel: false })).toMatchObject({
      calls: [BOTH[0]],
      text: '',
    });
  });
});

describe('calls', () => {
  it('keep the text around them', () => {
    const { text } = parse([`Let me see.\n<tool_call>${NOW}</tool_call>\nDone <tool`], {
      format: 'hermes',
    });
    expect(text).toBe('Let me see.\nDone <tool');
  });

  it.each([
    '<tool_call>{"name": "unknown", "arguments": {}}</tool_call>',
    '<tool_call>{"name": "weather", "arguments": {"city": Paris}}</tool_call>',
    '<tool_call>{"name": "weather", "arguments": [1]}</tool_call>',
    '<tool_call>{"arguments": {}}</tool_call>',
    `<tool_call>{"arguments": {"a": ${'['.repeat(20_000)}`,
  ])('are content when malformed (%#)', (text) => {
    expect(parse([text], { format: 'hermes' })).toEqual({
      text,
      reasoning: '',
      calls: [],
      called: false,
    });
  });

  it('do not hold up an answer that is other JSON', () => {
    const { parser, deltas } = start({ format: 'llama3' });
    parser.push('{"answer": 4');
    expect(deltas.map((delta) => delta.type === 'text' && delta.text).join('')).toBe(
      '{"answer": 4',
    );
  });

  it.each([
    ['hermes', '<tool_call>{"name": "weather", "arguments": {"city": "'],
    ['qwen3_coder', '<function=weather><parameter=city>'],
  ] as const)(
    'stream long arguments in %s, and are content too if they then break',
    (format, opening) => {
      const { parser, deltas } = start({ format });
      parser.push(opening + 'x'.repeat(200));
      expect(deltas[0]).toMatchObject({ type: 'tool-call', index: 0, name: 'weather' });
      parser.push('more');
      expect(deltas.at(-1)).toEqual({ type: 'tool-arguments', choice: 3, index: 0, text: 'more' });
      parser.end();
      expect(deltas.at(-1)).toMatchObject({
        type: 'text',
        text: `${opening}${'x'.repeat(200)}more`,
      });
      expect(parser.calledTools).toBe(false);
    },
  );

  it('are typed by the schema for Qwen3-Coder', () => {
    const argumentsOf = (values: Record<string, string>) =>
      JSON.parse(parse([xml('weather', values)], { format: 'qwen3_coder' }).calls[0]![1]);
    expect(
      argumentsOf({ city: '12', days: '12', exact: 'True', zip: '12', tags: '["a"]' }),
    ).toEqual({ city: '12', days: 12, exact: true, zip: '12', tags: ['a'] });
    expect(argumentsOf({ tags: `['a "b"', "None's", {'c': False}]` })).toEqual({
      tags: ['a "b"', "None's", { c: false }],
    });
    expect(argumentsOf({ city: '', days: 'two', zip: 'None' })).toEqual({
      city: '',
      days: 'two',
      zip: null,
    });
  });

  it("have ids that Mistral's template takes back", () => {
    const { parser, deltas } = start({ format: 'mistral' });
    parser.push(`[TOOL_CALLS][${NOW}]`);
    expect(deltas[0]).toMatchObject({ id: expect.stringMatching(/^[A-Za-z0-9]{9}$/) });
  });

  it.each([
    ['hermes', '<tool_call>', ' "now", "arguments": {}}\n</tool_call>', ' {}}\n</tool_call>'],
    ['hermes', '<|tool_call|>', ' "now", "arguments": {}}]', ' {}}]'],
    ['llama3', '<|start_header_id|> "parameters":', ' "now", "parameters": {}}', ' {}}'],
    ['mistral', '[TOOL_CALLS]', ' "now", "arguments": {}}]', ' {}}]'],
    ['mistral', '[TOOL_CALLS][ARGS]', 'now[ARGS]{}', '{}'],
    ['mistral', '[TOOL_CALLS][CALL_ID][ARGS]', 'now[CALL_ID]1[ARGS]{}', '1[ARGS]{}'],
    ['qwen3_coder', '<tool_call><function=<parameter=', '=now>\n</function>', '</function>'],
  ] as const)(
    'can be started in the prompt for %s, told by %s',
    (format, source, afterAny, afterNamed) => {
      const found = toolFormatFor(source)!;
      expect(found.name).toBe(format);
      for (const pieces of [
        [found.callOpening(), afterAny],
        [found.callOpening('now'), afterNamed],
      ]) {
        expect(parse(pieces, { format })).toMatchObject({ text: '', calls: [['now', '{}']] });
      }
    },
  );

  it('have no format in a plain template, unless one is set', () => {
    expect(toolFormatFor('<|start_header_id|>')).toBeUndefined();
    expect(TOOL_PARSERS.map((name) => toolFormatFor('<tool_call>', name)!.name)).toEqual(
      TOOL_PARSERS,
    );
  });
});

describe('reasoning', () => {
  it.each([
    ['detect', '\n<think>\na\n\nb\n</think>\n\nc </think>\n', 'a\n\nb', 'c </think>\n'],
    ['detect', ' <thin air <think>', '', ' <thin air <think>'],
    ['detect', '<think>cut </thi', 'cut </thi', ''],
    ['open', 'a</think>b', 'a', 'b'],
    ['open', '<think>a</think>b', 'a', 'b'],
    ['none', '<think>a</think>', '', '<think>a</think>'],
  ] as const)('%s: %j', (mode, output, reasoning, text) => {
    fc.assert(
      fc.property(splitsOf(output), (pieces) => {
        expect(parse(pieces, { reasoning: mode })).toMatchObject({ reasoning, text });
      }),
      SEEDED,
    );
  });

  it.each([
    ['plain', 'user: <think>', 'none'],
    ['</think>', 'assistant\n', 'detect'],
    ['<think>', 'assistant\n<think>\n', 'open'],
    ['<think>', '<think>\n\n</think>\n\n', 'none'],
  ])('follows the template %j and the prompt %j', (source, prompt, mode) => {
    expect(reasoningMode({ source } as any, prompt)).toBe(mode);
  });
});

describe('the schema of a forced call', () => {
  const tree = {
    name: 'tree',
    parameters: {
      properties: { zip: { $ref: '#/definitions/Zip' }, child: { $ref: '#' } },
      definitions: { Zip: { type: 'integer' } },
    },
  };
  const allows = (choice: 'required' | { name: string }, parallel: boolean) =>
    new Ajv().compile(
      JSON.parse(JSON.stringify(forcedCallSchema([...definitions, tree], choice, parallel))),
    );
  const call = (name: string, values = {}) => ({ name, arguments: values });

  it("resolves each tool's own references", () => {
    const valid = allows('required', true);
    expect(
      valid([call('weather', { zip: 'a' }), call('tree', { child: { zip: 1 } }), call('now')]),
    ).toBe(true);
    for (const calls of [
      [],
      [call('weather', { zip: 1 })],
      [call('tree', { child: { zip: 'a' } })],
      [call('other')],
    ]) {
      expect(valid(calls)).toBe(false);
    }
  });

  it('allows one call when it is named or may not be parallel', () => {
    expect(
      [call('now'), call('tree')].map((value) => allows({ name: 'now' }, true)(value)),
    ).toEqual([true, false]);
    expect([call('now'), [call('now')]].map((value) => allows('required', false)(value))).toEqual([
      true,
      false,
    ]);
  });
});
