import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { Tokenizer as Native } from 'tokenizers';
import { beforeAll, describe, expect, it, vi } from 'vitest';
import { createTokenizer, createVocabulary } from '../../src/text/create-tokenizer.js';
import { Lane } from '../../src/text/encode-queue.js';
import type { Tokenizer } from '../../src/text/tokenizer.js';
import type { Vocabulary } from '../../src/text/vocabulary.js';
import { fixtureFolder, SEEDED, textFrom, TINY_TOKENIZER } from './fixtures.js';

const WORDS = [
  'Hello',
  ' world',
  ' ',
  '  ',
  '\n',
  '\r\n',
  '你好',
  '，',
  '🦜',
  '👩‍👧',
  'é',
  'e\u0301',
  '12',
  "'s",
  '<',
  '|',
  '\0',
  '\uFEFF',
];

function streamed(tokenizer: Tokenizer, ids: number[], options = {}) {
  const detokenizer = tokenizer.createDetokenizer({
    promptIds: [],
    keep: [],
    continuesText: false,
    ...options,
  });
  return [...ids.map((id) => detokenizer.push([id])), detokenizer.flush()];
}

describe.each([
  { name: 'qwen3', tokens: ['<|im_start|>', '<|im_end|>', '<think>'], bos: undefined },
  { name: 'llama3_1', tokens: ['<|begin_of_text|>', '<|eot_id|>'], bos: '<|begin_of_text|>' },
  { name: 'llama2', tokens: ['<s>', '</s>'], bos: '<s>' },
])('$name', ({ name, tokens, bos }) => {
  let tokenizer: Tokenizer, vocabulary: Vocabulary, native: Native;
  const texts = textFrom([...WORDS, ...tokens]);
  const nativeIds = async (text: string, addSpecialTokens = false) =>
    (await native.encode(text, null, { addSpecialTokens })).getIds();

  beforeAll(async () => {
    const read = (file: string) => readFileSync(`${fixtureFolder(name)}/${file}`, 'utf8');
    const config = JSON.parse(read('tokenizer_config.json'));
    vocabulary = createVocabulary(read('tokenizer.json'), config);
    tokenizer = await createTokenizer(vocabulary, config);
    native = Native.fromString(read('tokenizer.json'));
  });

  it('describes itself', () => {
    expect(tokenizer).toMatchObject({
      bos,
      vocabularySize: native.getVocabSize(true),
      dropsLeadingSpace: name === 'llama2',
    });
  });

  it('encodes as the library does, from the cache too', () =>
    fc.assert(
      fc.asyncProperty(texts, fc.boolean(), async (text, addSpecialTokens) => {
        const expected = await nativeIds(text, addSpecialTokens);
        expect(await tokenizer.encode(text, { addSpecialTokens })).toEqual(expected);
        expect(await tokenizer.encode(text, { addSpecialTokens })).toEqual(expected);
      }),
      SEEDED,
    ));

  it('encodes a long text in parts, with the same result', async () => {
    const text = fc.sample(textFrom(WORDS), { ...SEEDED, numRuns: 5000 }).join('');
    expect(text.length).toBeGreaterThan(80_000);
    expect((await tokenizer.encode(text)).join()).toBe((await nativeIds(text)).join());
  });

  it('stops in a long text when it is told to', async () => {
    const text = Array.from({ length: 100_000 }, (_, index) => `word${index}`).join(' ');
    const mayContinue = vi.fn().mockReturnValueOnce(true).mockReturnValue(false);
    const ids = await tokenizer.encode(text, { mayContinue });
    expect(mayContinue.mock.calls).toEqual([[expect.any(Number)], [ids.length]]);
    expect(tokenizer.decode(ids).length).toBeLessThan(30_000);
  });

  it("encodes only a conversation's new turn", async () => {
    const history = `${tokens[0]}An earlier turn${tokens[1]}`;
    await tokenizer.encode(history);
    const encode = vi.spyOn(vocabulary, 'encode');
    await tokenizer.encode(`${history}A new turn`);
    expect(encode.mock.calls).toEqual([[expect.not.stringContaining('earlier')]]);
    encode.mockRestore();
  });

  it('reads a lone surrogate as U+FFFD, and keeps a NUL', async () => {
    expect(tokenizer.decode(await tokenizer.encode('a\ud83db\0c'))).toBe('a\uFFFDb\0c');
  });

  it('streams whole characters that add up to what the library decodes', () =>
    fc.assert(
      fc.asyncProperty(texts, fc.boolean(), async (text, keepSpecialTokens) => {
        const ids = await nativeIds(text);
        const expected = await native.decode(ids, !keepSpecialTokens);
        const pieces = streamed(tokenizer, ids, { keep: keepSpecialTokens ? tokens : [] });
        expect(pieces.join('')).toBe(expected);
        expect(tokenizer.decode(ids, { keepSpecialTokens })).toBe(expected);
      }),
      SEEDED,
    ));

  it('decodes stray bytes as UTF-8 decoders do', () =>
    fc.assert(
      fc.property(
        fc.array(fc.integer({ min: 3, max: 258 }), { maxLength: 30, size: 'max' }),
        (ids) => {
          const bytes = Buffer.from(ids.flatMap((id) => tokenizer.tokenBytes(id)));
          expect(streamed(tokenizer, ids, { continuesText: true }).join('')).toBe(bytes.toString());
        },
      ),
      SEEDED,
    ));

  it("keeps a completion's first space", async () => {
    const [first, ...rest] = await tokenizer.encode('Hello world');
    expect(streamed(tokenizer, rest, { promptIds: [first], continuesText: true }).join('')).toBe(
      ' world',
    );
  });

  it('skips unknown ids', () => {
    expect(tokenizer.decode([-1, 1.5, NaN, tokenizer.vocabularySize, 2 ** 40])).toBe('');
    expect(tokenizer.tokenBytes(-1)).toEqual([]);
  });

  it('answers a short prompt while long ones are being encoded', async () => {
    const order: string[] = [];
    const long = (index: number) =>
      Array.from({ length: 6000 }, (_, word) => `w${index}x${word}`).join(' ');
    const prompts = [0, 1, 2, 3].map((index) =>
      tokenizer.encode(long(index)).then(() => order.push('long')),
    );
    await Promise.all([
      ...prompts,
      tokenizer.encode('a short one').then(() => order.push('short')),
    ]);
    expect(order[0]).toBe('short');
  });
});

describe('a vocabulary with another decoder', () => {
  const load = (json: object = TINY_TOKENIZER) =>
    createTokenizer(createVocabulary(JSON.stringify(json), {}), {});

  it('encodes and streams as the library does, without padding or truncation', async () => {
    const tokenizer = await load();
    const native = Native.fromString(
      JSON.stringify({ ...TINY_TOKENIZER, padding: null, truncation: null }),
    );
    await fc.assert(
      fc.asyncProperty(textFrom(['a', 'b', ' ', '<s>', '<end>', '<note>']), async (text) => {
        const ids = await tokenizer.encode(text);
        expect(ids).toEqual((await native.encode(text)).getIds());
        expect(streamed(tokenizer, ids).join('')).toBe(await native.decode(ids, true));
      }),
      SEEDED,
    );
    expect(tokenizer.dropsLeadingSpace).toBe(true);
    expect(streamed(tokenizer, [5], { promptIds: [4], continuesText: true })).toEqual([' b', '']);
    expect(tokenizer.tokenBytes(5)).toEqual([32, 98]);
  });

  it('reads a file whose keys are in another order', async () => {
    const sorted = Object.fromEntries(Object.entries(TINY_TOKENIZER).sort());
    expect(await (await load(sorted)).encode('a b<note>')).toEqual([4, 5, 13]);
  });

  it('loses nothing of a text without a break', async () => {
    const tokenizer = await load();
    const text = 'ab'.repeat(140_000);
    expect(tokenizer.decode(await tokenizer.encode(text)) === text).toBe(true);
  });
});

it('refuses work beyond the bound of its queue, and recovers', async () => {
  const lane = new Lane({ running: 1, waiting: 1 });
  const results = await Promise.allSettled([
    lane.run(() => Promise.reject(new Error('failed'))),
    lane.run(async () => 'second'),
    lane.run(async () => 'third'),
  ]);
  expect(results).toMatchObject([
    { status: 'rejected' },
    { value: 'second' },
    { reason: { code: 'queue_full' } },
  ]);
  expect(await lane.run(async () => 'fourth')).toBe('fourth');
});
