import type { Delta, TokenLogprob } from '../../core/answer.js';
import type { BackendOutput } from '../../core/backend.js';
import { createOutputParser, type OutputParser } from '../../text/parsers/output-parser.js';
import { StopMatcher } from '../../text/stop-matcher.js';
import type { Detokenizer } from '../../text/tokenizer.js';
import { describeLogprob } from './logprobs.js';
import type { Plan, PromptPlan } from './plan.js';

/** Makes one choice's deltas from a backend's outputs: decode, find the end, then parse. */
export class Transcriber {
  /** A stop string or an end token was seen. Nothing more may be pushed. */
  ended = false;
  #opening: string;
  #logprobs: TokenLogprob[] = [];
  #detokenizer: Detokenizer | undefined;
  #matcher: StopMatcher | undefined;
  readonly #parser: OutputParser | undefined;
  readonly #endIds: readonly number[];

  constructor(
    private readonly plan: Plan,
    private readonly prompt: PromptPlan,
    private readonly choice: number,
    private readonly emit: (delta: Delta) => void,
  ) {
    const { chat, source } = prompt;
    this.#parser =
      chat && createOutputParser({ choice, ...chat.parsing }, (delta) => this.#send(delta));
    this.#endIds = plan.request.sampling.ignoreEos ? [] : plan.text.endTokens.map(({ id }) => id);
    const echo = source.kind === 'text' ? source.text : prompt.text;
    this.#opening = chat?.opening ?? (plan.request.echo ? echo : '');
  }

  get calledTools(): boolean {
    return this.#parser?.calledTools ?? false;
  }

  push(output: BackendOutput): void {
    if (this.#opening) this.#open();
    const matcher = (this.#matcher ??= this.#createMatcher(output));
    if (output.logprobs) this.#noteLogprobs(output);
    const text = output.ids ? this.#decode(output.ids) : (output.text ?? '');
    this.#release(matcher.push(text));
    this.ended ||= matcher.matched;
  }

  /** Releases what was held back. */
  close(): void {
    this.#open();
    const matcher = this.#matcher;
    if (matcher && !matcher.matched) this.#release(matcher.push(this.#detokenizer?.flush() ?? ''));
    if (matcher && !matcher.matched) this.#release(matcher.flush());
    this.#parser?.end();
    if (this.#logprobs.length > 0 && !matcher?.matched && !this.calledTools) {
      this.#send({ type: 'text', choice: this.choice, text: '' });
    }
  }

  #open(): void {
    const opening = this.#opening;
    this.#opening = '';
    this.#release(opening);
  }

  /** Some text backends spell out their end token, or go on past it. */
  #createMatcher({ ids }: BackendOutput): StopMatcher {
    const ends = ids || this.#endIds.length === 0 ? [] : this.plan.text.endTokens;
    return new StopMatcher([...this.plan.stop, ...ends].map(({ text }) => text));
  }

  #decode(ids: readonly number[]): string {
    this.#detokenizer ??= this.plan.text.tokenizer?.createDetokenizer({
      promptIds: this.prompt.ids ?? [],
      keep: this.plan.keptTokens,
      continuesText: !this.prompt.chat || this.prompt.chat.opening !== '',
    });
    const end = ids.findIndex(this.#isEnd);
    this.ended = end >= 0;
    return this.#detokenizer?.push(end < 0 ? ids : ids.slice(0, end)) ?? '';
  }

  readonly #isEnd = (id: number): boolean => this.#endIds.includes(id);

  #noteLogprobs({ logprobs = [] }: BackendOutput): void {
    const { request, text } = this.plan;
    for (const entry of logprobs) {
      if (entry.id !== undefined && this.#isEnd(entry.id)) return;
      this.#logprobs.push(describeLogprob(entry, request.logprobs ?? 0, text.tokenizer));
    }
  }

  #release(text: string): void {
    if (text === '') return;
    if (this.#parser) this.#parser.push(text);
    else this.#send({ type: 'text', choice: this.choice, text });
  }

  /** Logprobs go out with the text that they were held back with. OpenAI has none for the rest. */
  #send(delta: Delta): void {
    if (this.#logprobs.length === 0) return this.emit(delta);
    const logprobs = this.#logprobs;
    this.#logprobs = [];
    this.emit(delta.type === 'text' ? { ...delta, logprobs } : delta);
  }
}
