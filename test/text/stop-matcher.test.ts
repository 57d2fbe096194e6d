import fc from 'fast-check';
import { expect, it } from 'vitest';
import { StopMatcher } from '../../src/text/stop-matcher.js';
import { SEEDED, splitsOf, textFrom } from './fixtures.js';

function plainSearch(text: string, stops: string[]) {
  for (let end = 1; end <= text.length; end++) {
    const lengths = stops
      .filter((stop) => stop && text.slice(0, end).endsWith(stop))
      .map((stop) => stop.length);
    if (lengths.length > 0)
      return { text: text.slice(0, end - Math.max(...lengths)), matched: true };
  }
  return { text, matched: false };
}

it('agrees with a plain search for any split', () => {
  const units = ['a', 'a', 'b', '🦜'];
  const pieces = textFrom(units, 40).chain(splitsOf);
  fc.assert(
    fc.property(pieces, fc.array(textFrom(units, 7), { maxLength: 3 }), (pieces, stops) => {
      const matcher = new StopMatcher(stops);
      const text = pieces.map((piece) => matcher.push(piece)).join('') + matcher.flush();
      expect({ text, matched: matcher.matched }).toEqual(plainSearch(pieces.join(''), stops));
    }),
    { ...SEEDED, numRuns: 3000 },
  );
});

it('holds back only a possible start', () => {
  const matcher = new StopMatcher(['END']);
  expect(['one E', 'N', 'E', 'x', 'EN'].map((text) => matcher.push(text))).toEqual([
    'one ',
    '',
    'EN',
    'Ex',
    '',
  ]);
  expect(matcher.flush()).toBe('EN');
});
