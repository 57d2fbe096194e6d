import { anyOf, TEXT_MARK } from './control-tokens.js';
import type { AddedToken } from './vocabulary.js';

/** Plain text that can be encoded by itself, given what it follows. */
export interface Segment {
  readonly text: string;
  readonly follows: 'nothing' | 'token' | 'word';
}

/** Longer text is cut at the next end of a word, where no vocabulary merges. */
const SEGMENT_CHARACTERS = 12_000;
const WORD_END = /[\p{L}\p{N}](?=[ \n,，。])/u;
/**
 * Text with no end of a word is cut here regardless, because native encoding takes some hundred
 * bytes of memory a character. The tokens at such a cut can differ from those of the uncut text.
 */
const UNBROKEN_CHARACTERS = 262_144;

/** Splits text into the ids of its special tokens and the segments between them. */
export class Segmenter {
  readonly #pattern: RegExp;

  constructor(private readonly special: ReadonlyMap<string, AddedToken>) {
    this.#pattern = new RegExp(anyOf(special.keys()), 'g');
  }

  *split(text: string): Generator<number | Segment> {
    let start = 0;
    let previous: AddedToken | undefined;
    for (;;) {
      this.#pattern.lastIndex = start;
      const match = this.#pattern.exec(text);
      const next = match ? this.special.get(match[0]) : undefined;
      let between = text.slice(start, match?.index);
      if (between.includes(TEXT_MARK)) between = between.replaceAll(TEXT_MARK, '');
      if (previous?.rstrip) between = between.trimStart();
      if (next?.lstrip) between = between.trimEnd();
      if (between) yield* cut(between, previous ? 'token' : 'nothing');
      if (!match || !next) return;
      yield next.id;
      start = match.index + match[0].length;
      previous = next;
    }
  }
}

function* cut(text: string, follows: Segment['follows']): Generator<Segment> {
  while (text.length > SEGMENT_CHARACTERS) {
    const wordEnd = WORD_END.exec(text.slice(SEGMENT_CHARACTERS, UNBROKEN_CHARACTERS));
    if (!wordEnd && text.length <= UNBROKEN_CHARACTERS) break;
    let end = wordEnd
      ? SEGMENT_CHARACTERS + wordEnd.index + wordEnd[0].length
      : UNBROKEN_CHARACTERS;
    const splitsPair = (text.codePointAt(end - 1) ?? 0) > 0xffff;
    if (splitsPair) end--;
    yield { text: text.slice(0, end), follows };
    text = text.slice(end);
    follows = wordEnd ? 'word' : 'token';
  }
  yield { text, follows };
}
