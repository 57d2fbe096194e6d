import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { withoutEcho } from '../../src/triton/dialects/echo.js';
import {
  CumulativeText,
  IncrementalText,
  type TextDeltas,
} from '../../src/triton/dialects/text-deltas.js';

const seeded = { seed: 7, numRuns: 300 };

function feed(deltas: TextDeltas, pieces: (string | Buffer)[]): string[] {
  const texts = pieces.map((piece) => {
    const framed = Buffer.concat([Buffer.of(0xe4), Buffer.from(piece), Buffer.of(0x80)]);
    return deltas.next(framed, 1, framed.length - 1);
  });
  return [...texts, deltas.rest()];
}

const splits = fc
  .tuple(
    fc.string({ unit: fc.constantFrom('a', ' ', 'é', '你', '🙂', '\ufffd') }),
    fc.array(fc.nat()),
  )
  .map(([text, cuts]) => {
    const bytes = Buffer.from(text);
    const ends = [...cuts.map((cut) => cut % (bytes.length + 1)), bytes.length];
    return { text, bytes, ends: ends.sort((a, b) => a - b) };
  });

describe('deltas', () => {
  it('are whole characters wherever the bytes are split', () => {
    const check = fc.property(splits, ({ text, bytes, ends }) => {
      const pieces = ends.map((end, index) => bytes.subarray(ends[index - 1] ?? 0, end));
      expect(feed(new IncrementalText(), pieces).join('')).toBe(text);
    });
    fc.assert(check, seeded);
  });

  it('add up to cumulative text, whether a split character comes as bytes or as U+FFFD', () => {
    const check = fc.property(splits, fc.boolean(), ({ text, bytes, ends }, decoded) => {
      const pieces = ends.map((end) =>
        decoded ? bytes.toString('utf8', 0, end) : bytes.subarray(0, end),
      );
      expect(feed(new CumulativeText([]), pieces).join('')).toBe(text);
    });
    fc.assert(check, seeded);
  });

  it('lose no letter when the tokenizer takes back a space', () => {
    expect(feed(new CumulativeText([]), ['I do n', "I don't", "I don't go"]).join('')).toBe(
      "I do n't go",
    );
  });

  it('complete a stop string that the backend cut off after its start was sent', () => {
    const deltas = new CumulativeText([{ text: 'no' }, { text: 'STOP' }]);
    expect(feed(deltas, ['one', 'one ST', 'one ']).join('')).toBe('one STOP');
  });
});

describe('an echoed prompt', () => {
  const chat = '<|im_start|>user\nHi there<|im_end|>\n<|im_start|>assistant\n';
  const long = 'Tell me about the ﬁve oldest cities of the world, please:';
  it.each([
    ['exact', 'Hi', 'Hi there', ' there'],
    ['without its special tokens', chat, 'user\nHi there\nassistant\n\nHello', '\nHello'],
    ['with a BOS and a space', 'Hi you', '<s> Hi you  two', '  two'],
    ['with spaces around special tokens', 'a[END]\n', 'a [END] \nHello', 'Hello'],
    ['without a space before a comma', 'one , two', 'one, two three', ' three'],
    ['normalised', long, `${long.normalize('NFKC')} Jericho`, ' Jericho'],
    ['absent', 'Hi', 'Hello', 'Hello'],
    ['absent, from an answer that starts alike', 'The cat', 'The cow', 'The cow'],
  ])('is handled when %s', (_, prompt, text, answer) => {
    expect(withoutEcho(text, prompt, ['[END]'])).toBe(answer);
  });
});
