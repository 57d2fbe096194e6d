import type { Detokenizer, DetokenizerOptions } from './tokenizer.js';

/** One way to turn a vocabulary's ids back into text. */
export interface Decoding {
  tokenBytes(id: number): readonly number[];
  createDetokenizer(options: DetokenizerOptions): Detokenizer;
}
