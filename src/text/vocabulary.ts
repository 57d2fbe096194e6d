import { randomUUID } from 'node:crypto';
import { Tokenizer as NativeTokenizer } from 'tokenizers';
import type { JsonObject } from '../core/request.js';
import { listOf, objectOf, tryParseJson } from './json.js';

export interface AddedToken {
  readonly id: number;
  readonly content: string;
  readonly special: boolean;
  /** The token swallows the whitespace before it. */
  readonly lstrip?: boolean;
  readonly rstrip?: boolean;
}

/** Stands where a special token stood, so that one native call can encode many segments. */
export const SEPARATOR = `\u{10FFFD}${randomUUID()}`;

/**
 * A tokenizer.json in the native library, with its special tokens taken out. The library cannot be
 * told to read one as plain text, so it never learns of them, and `Encoder` finds them instead.
 */
export class Vocabulary {
  readonly native: NativeTokenizer;
  readonly size: number;
  readonly decoder: JsonObject;
  readonly added: ReadonlyMap<number, AddedToken>;
  readonly special: ReadonlyMap<string, AddedToken>;
  readonly #modelSize: number;
  /** The library numbers added tokens afresh. This leads from its ids back to the file's. */
  readonly #fileIds = new Map<number, number>();
  readonly #separatorId: number | null;

  /** `alsoSpecial` names added tokens that only tokenizer_config.json calls special. */
  constructor(tokenizerJson: string, alsoSpecial: ReadonlySet<string>) {
    const { settings, modelJson } = splitOffModel(tokenizerJson);
    const added = (listOf(settings.added_tokens) as readonly AddedToken[]).map((token) => ({
      ...token,
      special: token.special || alsoSpecial.has(token.content),
    }));
    const ordinary = added.filter((token) => !token.special);
    const flags = { single_word: false, lstrip: false, rstrip: false, normalized: false };
    const head = JSON.stringify({
      ...settings,
      padding: null,
      truncation: null,
      added_tokens: [...ordinary, { ...flags, id: 0, content: SEPARATOR, special: false }],
    });
    this.native = NativeTokenizer.fromString(`${head.slice(0, -1)},"model":${modelJson}}`);
    this.decoder = objectOf(settings.decoder);
    this.added = new Map(added.map((token) => [token.id, token]));
    this.special = new Map(
      added
        .filter((token) => token.special && token.content)
        .map((token) => [token.content, token]),
    );
    this.#modelSize = this.native.getVocabSize(false);
    this.size = added.reduce((size, token) => Math.max(size, token.id + 1), this.#modelSize);
    this.#separatorId = this.native.tokenToId(SEPARATOR);
    for (const { id, content } of ordinary)
      this.#fileIds.set(this.native.tokenToId(content) ?? id, id);
  }

  /** The token as the file spells it. */
  tokenOf(id: number): string | undefined {
    const added = this.added.get(id);
    if (added) return added.content;
    if (!Number.isInteger(id) || id < 0 || id >= this.#modelSize) return undefined;
    return this.native.idToToken(id) ?? undefined;
  }

  idOf(token: string): number | undefined {
    const special = this.special.get(token);
    if (special) return special.id;
    const id = this.native.tokenToId(token);
    return id === null ? undefined : (this.#fileIds.get(id) ?? id);
  }

  /** Gives the ids of each stretch between separators. It occupies a thread of libuv's pool. */
  async encode(text: string): Promise<number[][]> {
    const encoding = await this.native.encode(text.toWellFormed(), null, {
      addSpecialTokens: false,
    });
    let stretch: number[] = [];
    const stretches = [stretch];
    for (const id of encoding.getIds()) {
      if (id === this.#separatorId) stretches.push((stretch = []));
      else stretch.push(id < this.#modelSize ? id : (this.#fileIds.get(id) ?? id));
    }
    return stretches;
  }
}

/** The model is nearly all of the file and usually comes last, so it need not be parsed here. */
function splitOffModel(json: string): { settings: JsonObject; modelJson: string } {
  const key = /,\s*"model"\s*:(?=\s*\{)/.exec(json);
  if (key) {
    const settings = objectOf(tryParseJson(`${json.slice(0, key.index)}}`));
    const others = ['added_tokens', 'normalizer', 'pre_tokenizer', 'post_processor', 'decoder'];
    if (others.every((name) => name in settings)) {
      return { settings, modelJson: json.slice(key.index + key[0].length, json.lastIndexOf('}')) };
    }
  }
  const { model, ...settings } = objectOf(JSON.parse(json));
  return { settings, modelJson: JSON.stringify(model ?? null) };
}
