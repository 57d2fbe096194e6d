import type { Delta } from '../../core/answer.js';
import type { Tool } from '../../core/request.js';
import {
  type CallSink,
  type CallSyntax,
  MalformedCall,
  randomAlphanumeric,
} from './call-syntax.js';
import type { Cursor, Reading } from './cursor.js';
import { TrailingSpace } from './trailing-space.js';

/**
 * A call that has been announced cannot be taken back. So it waits until it is complete or its
 * arguments pass this length: a short malformed call is only content, and a long call streams.
 */
const HELD_ARGUMENT_CHARACTERS = 128;

interface CallReaderOptions {
  readonly choice: number;
  readonly syntax: CallSyntax;
  readonly definitions: readonly Tool[];
  readonly parallel: boolean;
}

type Call =
  | { readonly state: 'held'; name?: string; readonly pieces: string[]; length: number }
  | { readonly state: 'announced'; readonly index: number };

/** Thrown at the name of a call past the one that was allowed. */
class SurplusCall extends Error {}

const newCall = (): Call => ({ state: 'held', pieces: [], length: 0 });

/**
 * Splits an answer into content and calls. The whole text of a malformed call is content. If it had
 * been announced, its arguments stay unfinished, and it does not count as a call that was made.
 */
export class CallReader implements CallSink {
  /** The model began a second call where one is allowed, so the answer ends before it. */
  cutShort = false;
  readonly #content: TrailingSpace;
  #call = newCall();
  #announced = 0;
  #completed = 0;
  /** What was read since the opener or the last complete call. */
  #unclaimed = '';
  #endsWithCall = false;

  constructor(
    private readonly cursor: Cursor,
    private readonly options: CallReaderOptions,
    private readonly emit: (delta: Delta) => void,
  ) {
    this.#content = new TrailingSpace((text) => {
      this.#endsWithCall = false;
      emit({ type: 'text', choice: options.choice, text });
    });
  }

  get calledTools(): boolean {
    return this.#completed > 0;
  }

  /** `leadingSpace` has been read already. */
  *read(leadingSpace: string): Reading {
    const { openers, bareOpeners } = this.options.syntax;
    this.#content.write(leadingSpace + (yield* this.cursor.spaces()));
    if (bareOpeners?.includes(yield* this.cursor.peek())) yield* this.#readCalls('');
    while (!this.cutShort) {
      const opener = yield* this.cursor.until(openers, this.#content.write);
      if (opener === undefined) break;
      yield* this.#readCalls(opener);
    }
    if (!this.#endsWithCall) this.#content.flush();
  }

  name(name: string): Tool {
    const tool = this.options.definitions.find((definition) => definition.name === name);
    if (!tool) throw new MalformedCall();
    if (!this.options.parallel && this.#completed > 0) throw new SurplusCall();
    // The one call that was allowed has been announced, and then broke off.
    if (!this.options.parallel && this.#announced > 0) throw new MalformedCall();
    if (this.#call.state === 'held') this.#call.name = name;
    return tool;
  }

  arguments(text: string): void {
    const call = this.#call;
    if (call.state === 'announced') {
      this.emit({ type: 'tool-arguments', choice: this.options.choice, index: call.index, text });
      return;
    }
    call.pieces.push(text);
    call.length += text.length;
    if (call.name !== undefined && call.length > HELD_ARGUMENT_CHARACTERS) this.#announce();
  }

  complete(): void {
    this.#announce();
    this.cursor.flushCopies();
    this.#call = newCall();
    this.#completed++;
    this.#unclaimed = '';
    this.#endsWithCall = true;
    this.#content.drop();
  }

  *#readCalls(opener: string): Reading {
    this.#unclaimed = opener;
    try {
      const calls = this.options.syntax.read(this.cursor, this, opener);
      yield* this.cursor.copying(calls, (text) => (this.#unclaimed += text));
      // Whitespace that was read in search of a further call still parts any text that follows.
      this.#content.write(this.#unclaimed.slice(this.#unclaimed.trimEnd().length));
    } catch (error) {
      this.cutShort = error instanceof SurplusCall;
      if (this.cutShort) return;
      if (!(error instanceof MalformedCall)) throw error;
      this.#call = newCall();
      this.#content.write(this.#unclaimed);
    }
  }

  #announce(): void {
    const call = this.#call;
    if (call.state === 'announced') return;
    if (call.name === undefined) throw new MalformedCall();
    const { choice, syntax } = this.options;
    const index = this.#announced++;
    const id = syntax.newCallId?.() ?? `call_${randomAlphanumeric(24)}`;
    this.#call = { state: 'announced', index };
    this.emit({ type: 'tool-call', choice, index, id, name: call.name });
    for (const piece of call.pieces) this.arguments(piece);
  }
}
