import type { Delta } from '../../core/answer.js';
import type { Tool } from '../../core/request.js';
import type { ChatTemplate } from '../chat-template.js';
import { CallReader } from './call-reader.js';
import type { ToolFormat } from './call-syntax.js';
import { Cursor, type Reading, type TextSink } from './cursor.js';
import { guided } from './guided.js';
import { TrailingSpace } from './trailing-space.js';

const THINK = '<think>';
export const END_THINK = '</think>';

/** `detect`: the answer may begin with a `<think>` block. `open`: the prompt has begun one. */
export type ReasoningMode = 'none' | 'detect' | 'open';

export interface OutputParserOptions {
  readonly choice: number;
  readonly reasoning: ReasoningMode;
  readonly tools?: {
    /** `guided` reads what `forcedCallSchema` allows. */
    readonly format: ToolFormat | 'guided';
    readonly definitions: readonly Tool[];
    /** If false, the answer ends before a second call. */
    readonly parallel: boolean;
  };
}

export function reasoningMode(template: ChatTemplate, renderedText: string): ReasoningMode {
  if (!template.source.includes(THINK) && !template.source.includes(END_THINK)) return 'none';
  const prompt = renderedText.trimEnd();
  if (prompt.endsWith(THINK)) return 'open';
  return prompt.endsWith(END_THINK) ? 'none' : 'detect';
}

/** Splits one choice's text into reasoning, content and calls, the same way for any chunks. */
export class OutputParser {
  /** The output began with a block of reasoning, even an empty one. */
  reasoned = false;
  /** The reasoning that has gone out, without its tags. */
  reasoning = '';
  /** Absent once nothing is left to look for, and text can go straight out. */
  #reading: Reading | undefined;
  readonly #choice: number;
  readonly #cursor = new Cursor();
  readonly #calls: CallReader | undefined;

  constructor(
    { choice, reasoning, tools }: OutputParserOptions,
    private readonly emit: (delta: Delta) => void,
  ) {
    this.#choice = choice;
    if (tools) {
      const { format, definitions, parallel } = tools;
      const syntax = format === 'guided' ? guided : format;
      this.#calls = new CallReader(this.#cursor, { choice, syntax, definitions, parallel }, emit);
    }
    // Guided output is JSON from its first token, even where the prompt has opened a block.
    const mode = reasoning === 'open' && tools?.format === 'guided' ? 'detect' : reasoning;
    if (tools || mode !== 'none') this.#reading = this.#read(mode);
  }

  /** At least one call is complete and well formed. */
  get calledTools(): boolean {
    return this.#calls?.calledTools ?? false;
  }

  /** The answer is over, whatever else the model writes. */
  get cutShort(): boolean {
    return this.#calls?.cutShort ?? false;
  }

  push(text: string): void {
    if (!this.#reading) return this.#write('text', text);
    this.#cursor.feed(text);
    this.#reading.next();
  }

  /** Releases whatever was held back. */
  end(): void {
    this.#cursor.end();
    this.#reading?.next();
  }

  *#read(mode: ReasoningMode): Reading {
    const cursor = this.#cursor;
    let leadingSpace = mode === 'none' ? '' : yield* cursor.spaces();
    if (mode !== 'none' && ((yield* cursor.accept(THINK)) || mode === 'open')) {
      this.reasoned = true;
      yield* readReasoning(cursor, (text) => {
        this.reasoning += text;
        this.#write('reasoning', text);
      });
      leadingSpace = '';
    }
    if (this.#calls) return yield* this.#calls.read(leadingSpace);
    this.#reading = undefined;
    this.#write('text', leadingSpace + cursor.takeRest());
  }

  #write(type: 'text' | 'reasoning', text: string): void {
    if (text !== '') this.emit({ type, choice: this.#choice, text });
  }
}

/** The whitespace on both sides of each tag is layout, which the template puts back. */
function* readReasoning(cursor: Cursor, sink: TextSink): Reading {
  yield* cursor.spaces();
  yield* cursor.until([END_THINK], new TrailingSpace(sink).write);
  yield* cursor.spaces();
}
