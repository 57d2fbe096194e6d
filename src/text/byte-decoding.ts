import { isUtf8 } from 'node:buffer';
import type { Decoding } from './decoding.js';
import { listOf, objectOf } from './json.js';
import type { Detokenizer, DetokenizerOptions } from './tokenizer.js';
import type { Vocabulary } from './vocabulary.js';

/** A token's text; its bytes, where they are not whole characters; or a special token. */
type Piece = string | readonly number[] | { readonly special: string };

/** For vocabularies in which each token stands for fixed bytes. Undefined for any other. */
export function byteDecodingFor(vocabulary: Vocabulary): Decoding | undefined {
  const steps = listOf(vocabulary.decoder.decoders ?? vocabulary.decoder).map(objectOf);
  const types = steps.map((step) => step.type).join();
  if (types === 'ByteLevel') {
    const bytesOf = (token: string, id: number) =>
      vocabulary.added.has(id) ? Buffer.from(token) : byteLevelBytes(token);
    return new ByteDecoding(vocabulary, bytesOf, false);
  }
  const [replace, , , strip] = steps;
  const isSentencePiece =
    /^Replace,ByteFallback,Fuse(,Strip)?$/.test(types) &&
    objectOf(replace?.pattern).String === '▁' &&
    replace?.content === ' ' &&
    (!strip || (strip.content === ' ' && strip.start === 1 && strip.stop === 0));
  return isSentencePiece ? new ByteDecoding(vocabulary, sentencePieceBytes, !!strip) : undefined;
}

class ByteDecoding implements Decoding {
  /** Filled as ids occur, and never longer than the vocabulary. */
  readonly #pieces: (Piece | undefined)[];

  constructor(
    private readonly vocabulary: Vocabulary,
    private readonly bytesOf: (token: string, id: number) => Buffer,
    private readonly stripsFirstSpace: boolean,
  ) {
    this.#pieces = new Array<Piece | undefined>(vocabulary.size);
  }

  tokenBytes(id: number): readonly number[] {
    const piece = this.pieceOf(id);
    if (typeof piece === 'string') return [...Buffer.from(piece)];
    return 'special' in piece ? [...Buffer.from(piece.special)] : piece;
  }

  createDetokenizer({ keep, continuesText }: DetokenizerOptions): Detokenizer {
    return new ByteDetokenizer(this, keep, this.stripsFirstSpace && !continuesText);
  }

  pieceOf(id: number): Piece {
    const known = this.#pieces[id];
    if (known !== undefined) return known;
    const token = this.vocabulary.tokenOf(id);
    if (token === undefined) return '';
    if (this.vocabulary.added.get(id)?.special) return (this.#pieces[id] = { special: token });
    const bytes = this.bytesOf(token, id);
    return (this.#pieces[id] = isUtf8(bytes) ? bytes.toString() : [...bytes]);
  }
}

class ByteDetokenizer implements Detokenizer {
  /** The start of a character: at most three bytes. */
  readonly #unfinished: number[] = [];

  constructor(
    private readonly decoding: ByteDecoding,
    private readonly keep: readonly string[],
    private stripsSpace: boolean,
  ) {}

  push(ids: readonly number[]): string {
    let text = '';
    for (const id of ids) {
      const piece = this.decoding.pieceOf(id);
      if (typeof piece === 'string') {
        if (piece !== '') text += this.flush() + piece;
      } else if ('special' in piece) {
        if (this.keep.includes(piece.special)) text += this.flush() + piece.special;
      } else {
        this.#unfinished.push(...piece);
        text += Buffer.from(
          this.#unfinished.splice(0, finishedLength(this.#unfinished)),
        ).toString();
      }
    }
    if (!this.stripsSpace || text === '') return text;
    this.stripsSpace = false;
    return text.startsWith(' ') ? text.slice(1) : text;
  }

  flush(): string {
    return this.#unfinished.length === 0 ? '' : Buffer.from(this.#unfinished.splice(0)).toString();
  }
}

/** How many of the bytes come before a last character that still lacks some. */
function finishedLength(bytes: readonly number[]): number {
  const start = bytes.findLastIndex((byte) => (byte & 0xc0) !== 0x80);
  const lead = bytes[start] ?? 0;
  const needed = lead >= 0xf0 ? 4 : lead >= 0xe0 ? 3 : lead >= 0xc0 ? 2 : 0;
  return bytes.length - start < needed ? start : bytes.length;
}

/** GPT-2's alphabet spells these bytes as U+0100 onwards, and every other byte as itself. */
const UNPRINTABLE_BYTES = Array.from({ length: 256 }, (_, byte) => byte).filter(
  (byte) => byte <= 0x20 || (byte >= 0x7f && byte <= 0xa0) || byte === 0xad,
);

function byteLevelBytes(token: string): Buffer {
  const bytes: number[] = [];
  for (let index = 0; index < token.length; index++) {
    const code = token.charCodeAt(index);
    const byte = code < 256 ? code : UNPRINTABLE_BYTES[code - 256];
    if (byte === undefined) return Buffer.from(token);
    bytes.push(byte);
  }
  return Buffer.from(bytes);
}

function sentencePieceBytes(token: string): Buffer {
  const hex = /^<0x([0-9A-F]{2})>$/i.exec(token)?.[1];
  return hex ? Buffer.from(hex, 'hex') : Buffer.from(token.replaceAll('▁', ' '));
}
