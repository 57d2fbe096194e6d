import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { LRUCache } from 'lru-cache';
import { Tokenizer } from 'tokenizers';
import type { Script } from '../stand-ins/script.js';

export interface Token {
  readonly id: number;
  /** What it adds to the answer: nothing, while a character is incomplete. */
  readonly text: string;
  /** What it decodes to by itself. */
  readonly alone: string;
  readonly special: boolean;
}

export interface Answer {
  readonly tokens: Iterator<Token, never>;
  /** The prompt already held its start. */
  readonly continues: boolean;
}

const FILLER = ' and on';
const loaded = new Map<string, Vocabulary>();

/** A real tokenizer, and the tokens that a script asks for. */
export class Vocabulary {
  readonly end: Token;
  readonly #tokenizer: Tokenizer;
  readonly #decoder: ReturnType<Tokenizer['getDecoder']>;
  readonly #specialIds: Set<number>;
  readonly #texts = new LRUCache<string, Promise<Token[]>>({ max: 256 });

  static of(folder: string): Vocabulary {
    const vocabulary = loaded.get(folder) ?? new Vocabulary(folder);
    loaded.set(folder, vocabulary);
    return vocabulary;
  }

  private constructor(folder: string) {
    const source = readFileSync(join(folder, 'tokenizer.json'), 'utf8');
    const added: { id: number; special: boolean }[] = JSON.parse(source).added_tokens;
    const { eos_token } = JSON.parse(readFileSync(join(folder, 'tokenizer_config.json'), 'utf8'));
    const text: string = eos_token.content ?? eos_token;
    this.#tokenizer = Tokenizer.fromString(source);
    this.#decoder = this.#tokenizer.getDecoder();
    this.#specialIds = new Set(added.filter(({ special }) => special).map(({ id }) => id));
    this.end = { id: this.#tokenizer.tokenToId(text) ?? -1, text, alone: text, special: true };
  }

  async encode(text: string, addSpecialTokens = false): Promise<number[]> {
    return (await this.#tokenizer.encode(text, null, { addSpecialTokens })).getIds();
  }

  decode(ids: readonly number[], skipSpecialTokens = false): string {
    const kept = skipSpecialTokens ? ids.filter((id) => !this.#specialIds.has(id)) : ids;
    return this.#decoder?.decode(kept.flatMap((id) => this.#tokenizer.idToToken(id) ?? [])) ?? '';
  }

  /** What is left to say after the prompt, then the end token, then filler for ever. */
  async answer(
    script: Script & { say: string },
    prompt: string,
    promptIds: readonly number[],
  ): Promise<Answer> {
    const unit = await this.#tokensOf(script.say);
    const total = unit.length * (script.endless && unit[0] ? Infinity : (script.repeat ?? 1));
    let said = tokensSaid(promptIds, unit, total);
    let head: Token[] = [];
    const characters = charactersSaid(prompt, script.say);
    if (characters > unit.slice(0, said).reduce((sum, { text }) => sum + text.length, 0)) {
      [head, said] = [await this.#tokensOf(script.say.slice(characters)), unit.length];
    } else if (said === 1 && /^\s+$/.test(unit[0]?.text ?? '')) {
      said = 0;
    }
    const [end, filler] = [this.end, await this.#tokensOf(FILLER)];
    function* tokens(): Generator<Token, never> {
      yield* head;
      for (let at = said; at < total; at++) yield unit[at % unit.length] as Token;
      yield end;
      for (;;) yield* filler;
    }
    return { tokens: tokens(), continues: said > 0 };
  }

  #tokensOf(text: string): Promise<Token[]> {
    const tokens = this.#texts.get(text) ?? this.encode(text).then((ids) => this.#describe(ids));
    this.#texts.set(text, tokens);
    return tokens;
  }

  #describe(ids: readonly number[]): Token[] {
    let [context, done] = [0, 0];
    return ids.map((id, index) => {
      const known = this.decode(ids.slice(context, done));
      let text = this.decode(ids.slice(context, index + 1)).slice(known.length);
      if (text.endsWith('\ufffd') && index + 1 < ids.length) text = '';
      else [context, done] = [done, index + 1];
      return { id, text, alone: this.decode([id]), special: this.#specialIds.has(id) };
    });
  }
}

/** The length of the longest start of the answer with which the prompt ends. */
function tokensSaid(promptIds: readonly number[], unit: readonly Token[], total: number): number {
  for (let count = Math.min(promptIds.length, total); count > 0; count--) {
    const start = promptIds.length - count;
    let at = 0;
    while (at < count && promptIds[start + at] === unit[at % unit.length]?.id) at++;
    if (at === count) return count;
  }
  return 0;
}

/** The same for text, which the prompt may have split into other tokens. */
function charactersSaid(prompt: string, answer: string): number {
  for (let count = Math.min(prompt.length, answer.length); count > 0; count--) {
    const ending = prompt.slice(-count);
    if (answer.startsWith(ending)) return ending.trim().length > 1 ? count : 0;
  }
  return 0;
}
