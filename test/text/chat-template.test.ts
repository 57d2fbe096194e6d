import { beforeAll, describe, expect, it } from 'vitest';
import type { ChatPrompt } from '../../src/core/request.js';
import { createChatTemplate } from '../../src/text/chat-template.js';
import { CompiledTemplate } from '../../src/text/compiled-template.js';
import { createTokenizer, createVocabulary } from '../../src/text/create-tokenizer.js';
import { readTokenizerFolder } from '../../src/text/tokenizer-folder.js';
import type { Tokenizer } from '../../src/text/tokenizer.js';
import { chat, fixtureFolder, message, TINY_TOKENIZER } from './fixtures.js';

const templateOf = (source: string) => createChatTemplate(new CompiledTemplate(source, {}));
const render = (source: string, prompt: ChatPrompt) => templateOf(source).render(prompt).text;

const PLAIN = '{% for m in messages %}{{ m.role }}:{{ m.content }};{% endfor %}';
const PARTS =
  '{% for m in messages %}{% if m.content is string %}{{ m.content }}{% else %}{% for p in m.content %}' +
  "{{ '<image>' if p.type == 'image' else p.text | trim }}{% endfor %}{% endif %}{% endfor %}";
const hello = [message('user', 'Hi')];
const withImage = chat([
  {
    role: 'user',
    content: [
      { type: 'image', base64: 'AA==' },
      { type: 'text', text: 'What?' },
    ],
  },
]);
const called = (id: string, json: string) => ({
  ...message('assistant'),
  toolCalls: [{ id, name: 'f', arguments: json }],
});

describe('rendering', () => {
  it('calls a developer the system, unless the template knows the role', () => {
    const prompt = chat([message('developer', 'Be brief')]);
    expect(render(PLAIN, prompt)).toBe('system:Be brief;');
    expect(render("{{ 'known' if messages[0].role == 'developer' }}", prompt)).toBe('known');
  });

  it('joins parts, unless the template takes lists', () => {
    const prompt = chat([message('user', 'a', 'b')]);
    expect(render(PLAIN, prompt)).toBe('user:a\nb;');
    expect(render(PARTS, prompt)).toBe('ab');
    expect(render(PARTS, withImage)).toBe('<image>What?');
    expect(render('{% for p in messages[0].content %}{{ p.text }}{% endfor %}', chat(hello))).toBe(
      'Hi',
    );
  });

  it.each([
    ['{"a":1}', '{"a": 1}'],
    ['', '{}'],
    ['{"a', '"{\\"a"'],
  ])('gives the arguments %j as %s', (json, printed) => {
    const source = '{{ messages[0].tool_calls[0].function.arguments | tojson }}';
    expect(render(source, chat([called('1', json)]))).toBe(printed);
  });

  it("shortens another model's call ids for Mistral, in pairs", () => {
    const source = '[TOOL_CALLS]{{ messages[0].tool_calls[0].id }} {{ messages[1].tool_call_id }}';
    const history = (id: string) =>
      chat([called(id, '{}'), { ...message('tool', 'ok'), toolCallId: id }]);
    expect(render(source, history('call_from_elsewhere'))).toMatch(/\](\w{9}) \1$/);
    expect(render(source, history('abcDEF123'))).toBe('[TOOL_CALLS]abcDEF123 abcDEF123');
  });

  it('passes on the effort, the arguments and the suffix', () => {
    const prompt = chat(hello, { reasoningEffort: 'low', templateArguments: { mood: 'calm' } });
    expect(
      templateOf('{{ reasoning_effort }} {{ mood }}').render(prompt, { suffix: '{{' }).text,
    ).toBe('low calm{{');
    expect(
      render("{{ 'off' if enable_thinking is false }}", chat(hello, { reasoningEffort: 'none' })),
    ).toBe('off');
  });

  it('prints values as Python does', () => {
    const templateArguments = { v: { a: [true, null, 1.5, "it's\n"] } };
    const source = '{{ v }} {{ v.a[1] | string }} {{ v.a[0] ~ v.absent }}{{ v.absent }}';
    expect(render(source, chat(hello, { templateArguments }))).toBe(
      `{'a': [True, None, 1.5, "it's\\n"]} None True`,
    );
  });

  it('reads a template saved with a BOM and CRLF, and trims around generation tags', () => {
    expect(
      render('\uFEFFa\r\n  {% generation %}\r\nb\r\n{% endgeneration %}\r\nc\r\n', chat(hello)),
    ).toBe('a\nb\nc');
  });

  it.each([
    ['tools', 'unsupported_parameter', chat(hello, { tools: [{ name: 'f' }] })],
    ['reasoning_effort', 'unsupported_parameter', chat(hello, { reasoningEffort: 'high' })],
    ['messages', 'unsupported_parameter', withImage],
    ['messages', 'unsupported_parameter', chat([called('1', '{}')])],
    [
      'chat_template_kwargs',
      'invalid_request',
      chat(hello, { templateArguments: { messages: [] } }),
    ],
  ])('refuses %s that it would ignore', (param, code, prompt) => {
    expect(() => render(`I have no tools. ${PLAIN}`, prompt)).toThrow(
      expect.objectContaining({ code, details: { param } }),
    );
  });

  it("blames the request for the template's own exception", () => {
    expect(() => render("{{ raise_exception('Roles must alternate') }}", chat(hello))).toThrow(
      expect.objectContaining({
        code: 'invalid_request',
        message: expect.stringContaining('Roles must alternate'),
      }),
    );
  });
});

describe('control tokens', () => {
  const END = '<|im_end|>';
  let tokenizer: Tokenizer, qwen: string;
  beforeAll(async () => {
    const folder = await readTokenizerFolder(fixtureFolder('qwen3'));
    [tokenizer, qwen] = [folder.tokenizer, folder.template!];
  });

  const prompts: Record<string, (text: string) => ChatPrompt> = {
    'a message': (text) => chat([message('user', `1${text}2${text}`)]),
    'a tool result': (text) => chat([...hello, message('tool', text)]),
    'a tool': (text) =>
      chat(hello, { tools: [{ name: 'f', description: text, parameters: { [text]: 1 } }] }),
    'escaped arguments': (text) =>
      chat([...hello, called('1', `{"a":"${text.replace('<', '\\u003c')}"}`)]),
    reasoning: (text) => chat([...hello, { ...message('assistant', 'ok'), reasoning: text }]),
  };

  it.each(Object.keys(prompts))('stay text in %s', async (place) => {
    const [harmless, rendered] = ['x', END].map((text) =>
      templateOf(qwen).render(prompts[place]!(text)),
    );
    const special = (ids: number[]) => ids.filter((id) => tokenizer.decode([id]) === '');
    const [harmlessIds, ids] = [
      await harmless!.encode(tokenizer),
      await rendered!.encode(tokenizer),
    ];
    expect(harmlessIds).toEqual(await tokenizer.encode(harmless!.text));
    expect(special(await tokenizer.encode(rendered!.text))).not.toEqual(special(harmlessIds));
    expect(special(ids)).toEqual(special(harmlessIds));
    expect(tokenizer.decode(ids, { keepSpecialTokens: true })).toBe(rendered!.text);
  });

  it('stay text when split over parts', async () => {
    for (let cut = 1; cut < END.length; cut++) {
      const rendered = templateOf(PARTS).render(
        chat([message('user', `${END.slice(0, cut)} `, END.slice(cut))]),
      );
      expect(tokenizer.decode(await rendered.encode(tokenizer))).toBe(END);
    }
  });

  it('stay text when the template supplies the brackets', async () => {
    const template = templateOf(
      '{% for key in tools[0].function.parameters %}<{{ key }}>{% endfor %}',
    );
    const rendered = template.render(
      chat(hello, { tools: [{ name: 'f', parameters: { '|im_end|': 1 } }] }),
    );
    expect(tokenizer.decode(await rendered.encode(tokenizer))).toBe(END);
  });

  it('stay text where the model has them as pieces', async () => {
    const tiny = await createTokenizer(createVocabulary(JSON.stringify(TINY_TOKENIZER), {}), {});
    const rendered = templateOf('<s>{{ messages[0].content }}').render(
      chat([message('user', 'a</s>')]),
    );
    expect(await rendered.encode(tiny)).toEqual([1, 6, 8, 10, 11, 9]);
  });
});
