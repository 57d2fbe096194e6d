import { beforeAll, describe, expect, it } from 'vitest';
import type { ChatPrompt } from '../../../src/core/request.js';
import { fetchFromHub } from '../../../src/text/hub.js';
import { OutputParser } from '../../../src/text/parsers/output-parser.js';
import { toolFormatFor } from '../../../src/text/parsers/tool-formats.js';
import { TextModelLoader } from '../../../src/text/text-model.js';
import {
  backendModel,
  chat,
  fixtureFolder,
  message,
  recordingLogger,
  serving,
} from '../../text/fixtures.js';
import { hub, installTransformers, publishedTemplate, renderInPython } from './transformers.js';

const SMOLLM = 'HuggingFaceTB/SmolLM2-135M-Instruct';
const GRANITE = 'ibm-granite/granite-4.0-350m';

/** `published` templates are rendered with Llama 2's tokenizer, which has a BOS and an EOS. */
const MODELS: { name: string; format?: string; tools?: boolean; published?: boolean }[] = [
  { name: SMOLLM },
  { name: GRANITE, format: 'hermes' },
  { name: 'qwen3', format: 'hermes' },
  { name: 'llama3_1' },
  ...[
    { name: 'llama3_1', format: 'llama3' },
    { name: 'llama3_2', format: 'llama3' },
    { name: 'qwen2_5', format: 'hermes' },
    { name: 'qwen3_coder', format: 'qwen3_coder' },
    { name: 'qwen3_coder_v2', format: 'qwen3_coder' },
    { name: 'gemma4', tools: true },
    { name: 'qwen3_5_think', format: 'qwen3_coder' },
    { name: 'nemotron_3_nano', format: 'qwen3_coder' },
    { name: 'mistral' },
    { name: 'mistral_medium_3_5', format: 'mistral' },
    { name: 'gptoss', tools: true },
    { name: 'glm4moe', tools: true },
    { name: 'gemma3' },
    { name: 'phi4' },
    { name: 'deepseek_r1_distill' },
  ].map((model) => ({ ...model, published: true })),
];

const weather = {
  name: 'weather',
  description: 'The "weather" in <a city> & its région',
  parameters: {
    type: 'object',
    properties: {
      city: { type: 'string', description: '城市', enum: ['Zürich', "L'Aquila"] },
      days: { type: ['integer', 'null'], minimum: 0.5, default: null },
      exact: { type: 'boolean', default: false },
      tags: { type: 'array', items: { type: 'string' } },
    },
    required: ['city'],
    additionalProperties: false,
  },
};
const tools = [{ type: 'function', function: weather }];
const values = { city: 'Zürich', days: 2, exact: true, tags: ['a "b"'] };
const question = { role: 'user', content: ' Is it raining? 🦜\n' };
const turns = [
  { role: 'system', content: 'Be brief.' },
  { role: 'user', content: '你好' },
  { role: 'assistant', content: 'Hello.' },
  question,
];
const toolTurns = [
  question,
  {
    role: 'assistant',
    content: '',
    tool_calls: [
      { id: 'abcDEF123', type: 'function', function: { name: 'weather', arguments: values } },
    ],
  },
  { role: 'tool', content: '{"rain": true}', tool_call_id: 'abcDEF123' },
];

/** In transformers' form. */
const CONVERSATIONS = {
  'one message': { messages: [question] },
  'several turns': { messages: turns },
  tools: { messages: turns, tools },
  'a tool result': { messages: toolTurns, tools },
};

function promptOf(conversation: { messages: any[]; tools?: any[] }): ChatPrompt {
  const messages = conversation.messages.map((each) => ({
    ...message(each.role, each.content),
    toolCallId: each.tool_call_id,
    toolCalls: each.tool_calls?.map(({ id, function: call }: any) => ({
      id,
      name: call.name,
      arguments: JSON.stringify(call.arguments),
    })),
  }));
  return chat(messages, { tools: conversation.tools?.map((tool) => tool.function) });
}

const loader = new TextModelLoader(hub, recordingLogger());
const load = (tokenizer: string, chatTemplate?: string) =>
  loader.load(serving({ tokenizer, chatTemplate }), backendModel());

const sources: { folder: string; template?: string }[] = [];
let expected: Awaited<ReturnType<typeof renderInPython>>;

beforeAll(async () => {
  await installTransformers();
  for (const { name, published } of MODELS) {
    if (published)
      sources.push({ folder: fixtureFolder('llama2'), template: publishedTemplate(name) });
    else if (name.includes('/'))
      sources.push({ folder: await fetchFromHub(name, hub, recordingLogger()) });
    else sources.push({ folder: fixtureFolder(name) });
  }
  expected = await renderInPython(
    sources.flatMap((source) =>
      Object.values(CONVERSATIONS).map((each) => ({ ...source, ...each })),
    ),
  );
});

describe.each(MODELS.map((model, index) => ({ ...model, index })))(
  '$name ($index)',
  ({ index, format, tools, published }) => {
    const loadModel = () => load(sources[index]!.folder, sources[index]!.template);

    Object.entries(CONVERSATIONS).forEach(([name, conversation], offset, all) => {
      if ('tools' in conversation && !format && !tools) {
        it(`refuses ${name}`, async () => {
          const { template } = await loadModel();
          expect(() => template!.render(promptOf(conversation))).toThrow(
            "'tools' is not supported",
          );
        });
        return;
      }
      it(`renders ${name} as transformers does`, async () => {
        const { template, tokenizer } = await loadModel();
        const { text, ids, error } = expected[index * all.length + offset]!;
        expect(error).toBeUndefined();
        const rendered = template!.render(promptOf(conversation));
        expect(rendered.text).toBe(text);
        if (!published) expect(await rendered.encode(tokenizer!)).toEqual(ids);
      });
    });

    if (!format) return;
    it('parses the call that its template writes', async () => {
      const { template } = await loadModel();
      const found = toolFormatFor(template!.source)!;
      expect(found.name).toBe(format);
      const { text } = template!.render(promptOf(CONVERSATIONS['a tool result']));
      const beforeCall = text.slice(0, text.lastIndexOf('Zürich'));
      const start = Math.max(...found.openers.map((opener) => beforeCall.lastIndexOf(opener)));
      let json = '';
      const parser = new OutputParser(
        {
          choice: 0,
          reasoning: 'none',
          tools: { format: found, definitions: [weather], parallel: true },
        },
        (delta) => (json += delta.type === 'tool-arguments' ? delta.text : ''),
      );
      parser.push(text.slice(start >= 0 ? start : beforeCall.lastIndexOf('{"name"')));
      parser.end();
      expect(JSON.parse(json)).toEqual(values);
    });
  },
);

it("counts 37 tokens in SmolLM2's question about France", async () => {
  const model = await load(SMOLLM);
  const prompt = model.template!.render(chat([message('user', 'What is the capital of France?')]));
  expect(await prompt.encode(model.tokenizer!)).toHaveLength(37);
  expect(model).toMatchObject({ contextLength: 8192, endTokens: [{ id: 2, text: '<|im_end|>' }] });
});
