import { setImmediate as nextTurn } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import { laneFor } from './encode-queue.js';
import { type Segment, Segmenter } from './segments.js';
import type { EncodeOptions } from './tokenizer.js';
import { SEPARATOR, type Vocabulary } from './vocabulary.js';

const CACHE_BYTES = 16 * 1024 * 1024;
const CACHE_ENTRY_BYTES = 200;
/** The work of one turn of the event loop, and of one native call. */
const BATCH_CHARACTERS = 12_000;
const BATCH_PARTS = 1024;
/** Stands for the word that a segment was cut from. */
const STAND_IN_WORD = 'a';

/** A segment that the cache lacks, with the list that its ids go into. */
interface Miss extends Segment {
  readonly ids: number[];
}

/**
 * Encodes text a batch at a time, so that long prompts take turns and never hold the event loop.
 * Segments are cached: a conversation's earlier turns and the template's own text recur.
 */
export class Encoder {
  readonly #segmenter: Segmenter;
  readonly #cache = new LRUCache<string, readonly number[]>({
    maxSize: CACHE_BYTES,
    sizeCalculation: (ids, key) => CACHE_ENTRY_BYTES + 2 * key.length + 8 * ids.length,
  });
  #standInTokens?: number;

  constructor(private readonly vocabulary: Vocabulary) {
    this.#segmenter = new Segmenter(vocabulary.special);
  }

  /** Appends the text's ids to `ids`. */
  async encodeInto(
    ids: number[],
    text: string,
    mayContinue?: EncodeOptions['mayContinue'],
  ): Promise<void> {
    const parts = this.#segmenter.split(text);
    for (;;) {
      const { batch, misses, isLast } = this.#nextBatch(parts);
      if (misses.length > 0) await this.#encodeMisses(misses);
      else if (!isLast) await nextTurn();
      for (const part of batch) {
        if (typeof part === 'number') ids.push(part);
        else for (const id of part) ids.push(id);
      }
      if (isLast || mayContinue?.(ids.length) === false) return;
    }
  }

  #nextBatch(parts: Iterator<number | Segment, unknown>) {
    const batch: (number | readonly number[])[] = [];
    const misses: Miss[] = [];
    let characters = 0;
    while (characters < BATCH_CHARACTERS && batch.length < BATCH_PARTS) {
      const { done, value: part } = parts.next();
      if (done) return { batch, misses, isLast: true };
      if (typeof part === 'number') {
        batch.push(part);
        continue;
      }
      characters += part.text.length;
      let ids = this.#cache.get(keyOf(part));
      if (!ids) {
        const miss: Miss = { text: part.text, follows: part.follows, ids: [] };
        misses.push(miss);
        ids = miss.ids;
      }
      batch.push(ids);
    }
    return { batch, misses, isLast: false };
  }

  async #encodeMisses(misses: readonly Miss[]): Promise<void> {
    if (misses.some(({ follows }) => follows === 'word')) {
      this.#standInTokens ??= (await this.#encode(SEPARATOR + STAND_IN_WORD)).flat().length;
    }
    const stretches = await this.#encode(misses.map(inContext).join(''));
    if (misses[0]?.follows !== 'nothing') stretches.shift();
    misses.forEach((miss, index) => {
      const stretch = stretches[index] ?? [];
      if (miss.follows === 'word') stretch.splice(0, this.#standInTokens);
      for (const id of stretch) this.#appendAsText(miss, id);
      // A slice would keep its whole prompt alive, so the key is a copy.
      this.#cache.set(copyOf(keyOf(miss)), miss.ids.slice());
    });
  }

  #encode(text: string): Promise<number[][]> {
    return laneFor(text.length).run(() => this.vocabulary.encode(text));
  }

  /** A Unigram model has the special tokens among its pieces, and finds them in plain text. */
  #appendAsText({ text, ids }: Miss, id: number): void {
    const added = this.vocabulary.added.get(id);
    if (!added?.special || !text.includes(added.content)) {
      ids.push(id);
      return;
    }
    for (const character of added.content) {
      const characterId = this.vocabulary.idOf(character);
      if (characterId !== undefined) ids.push(characterId);
    }
  }
}

const copyOf = (text: string): string => Buffer.from(text, 'utf16le').toString('utf16le');

function keyOf({ follows, text }: Segment): string {
  return follows.charAt(0) + text;
}

/** Whether a tokenizer puts a space before a segment depends on what precedes it. */
function inContext({ follows, text }: Segment): string {
  if (follows === 'nothing') return text;
  return SEPARATOR + (follows === 'word' ? STAND_IN_WORD : '') + text;
}
