import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { Tokenizer as Native } from 'tokenizers';
import { expect, it } from 'vitest';
import { fetchFromHub } from '../../../src/text/hub.js';
import { readTokenizerFolder } from '../../../src/text/tokenizer-folder.js';
import { recordingLogger, SEEDED, textFrom } from '../../text/fixtures.js';
import { hub } from './transformers.js';

it.each([
  ['WordPiece', 'sentence-transformers/all-MiniLM-L6-v2'],
  ['Unigram', 'google-t5/t5-small'],
  ['byte-level BPE with a suffix', 'FacebookAI/roberta-base'],
])('encodes and decodes %s as the library does', async (_, id) => {
  const folder = await fetchFromHub(id, hub, recordingLogger());
  const { tokenizer } = await readTokenizerFolder(folder);
  const native = Native.fromString(readFileSync(`${folder}/tokenizer.json`, 'utf8'));
  native.disablePadding();
  native.disableTruncation();
  const words = ['Hello', ' unbelievable', ' ', '.', ',', '\n', '你好', 'é', '12', "'s"];
  const long = fc.sample(textFrom(words), { ...SEEDED, numRuns: 2000 }).join('');
  await fc.assert(
    fc.asyncProperty(textFrom([...words, ...tokenizer.specialTokens.slice(0, 5)]), async (text) => {
      const ids = await tokenizer.encode(text, { addSpecialTokens: true });
      expect(ids.join()).toBe(
        (await native.encode(text, null, { addSpecialTokens: true })).getIds().join(),
      );
      expect(tokenizer.decode(ids)).toBe(await native.decode(ids, true));
    }),
    { ...SEEDED, examples: [[long]] },
  );
});
