import { expect, it } from 'vitest';
import { judge, type TrialContext } from '../../src/doctor/live/verdict.js';

const context = {
  name: 'llama',
  backend: {},
  request: { stream: true, maxTokens: 16, sampling: {} },
} as TrialContext;

it.each([
  ['one by one', 16, (n: number) => ({ ids: [1], atMs: 20 * n }), []],
  ['a few at a time', 4, (n: number) => ({ ids: [1, 2, 3, 4], atMs: 20 * n }), []],
  [
    'in bursts',
    2,
    (n: number) => ({ ids: Array(8).fill(1), atMs: 200 * n }),
    ['tokens-not-streamed'],
  ],
  ['as one text', 1, () => ({ text: 'word '.repeat(16), atMs: 300 }), ['tokens-not-streamed']],
  ['together after a wait', 16, () => ({ ids: [1], atMs: 2000 }), ['tokens-not-streamed']],
])('judges tokens that come %s', async (_, length, response, ids) => {
  const responses = Array.from({ length }, (_, n) => response(n));
  const { findings } = await judge({ responses, endMs: 2000, stalled: false }, context);
  expect(findings.map(({ id }) => id)).toEqual(ids);
});
