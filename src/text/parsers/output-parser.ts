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

/** Splits one choice's text into reasoning, content and calls, the same way for any chunks. */
export interface OutputParser {
  push(text: string): void;
  /** Releases whatever was held back. */
  end(): void;
  /** At least one call is complete and well formed. */
  readonly calledTools: boolean;
  /** The output began with a block of reasoning, even an empty one. */
  readonly reasoned: boolean;
  /** The answer is over, whatever else the model writes. */
  readonly cutShort: boolean;
}

export function reasoningMode(template: ChatTemplate, renderedText: string): ReasoningMode {
  if (!template.source.includes(THINK) && !template.source.includes(END_THINK)) return 'none';
  const prompt = renderedText.trimEnd();
  if (prompt.endsWith(THINK)) return 'open';
  return prompt.endsWith(END_THINK) ? 'none' : 'detect';
}

export function createOutputParser(
  options: OutputParserOptions,
  emit: (delta: Delta) => void,
): OutputParser {
  const { choice, reasoning, tools } = options;
  const writeContent: TextSink = (text) => {
    if (text !== '') emit({ type: 'text', choice, text });
  };
  if (reasoning === 'none' && !tools) {
    const flags = { calledTools: false, reasoned: false, cutShort: false };
    return { push: writeContent, end: () => undefined, ...flags };
  }

  let reasoned = false;
  /** Nothing is left to look for, so text need not pass through the cursor. */
  let isPlain = false;
  const cursor = new Cursor();
  const calls =
    tools &&
    new CallReader(
      cursor,
      { ...tools, choice, syntax: tools.format === 'guided' ? guided : tools.format },
      emit,
    );

  function* readAnswer(): Reading {
    let leadingSpace = reasoning === 'none' ? '' : yield* cursor.spaces();
    // Guided output is JSON from its first token, even where the prompt has opened a block.
    const isOpen = reasoning === 'open' && tools?.format !== 'guided';
    if (reasoning !== 'none' && ((yield* cursor.accept(THINK)) || isOpen)) {
      reasoned = true;
      yield* readReasoning(cursor, (text) => emit({ type: 'reasoning', choice, text }));
      leadingSpace = '';
    }
    if (calls) yield* calls.read(leadingSpace);
    else {
      writeContent(leadingSpace);
      isPlain = true;
      yield* cursor.until([], writeContent);
    }
  }

  const reading = readAnswer();
  return {
    push(text) {
      if (isPlain) return writeContent(text);
      cursor.feed(text);
      reading.next();
    },
    end() {
      cursor.end();
      reading.next();
    },
    get calledTools() {
      return calls?.calledTools ?? false;
    },
    get reasoned() {
      return reasoned;
    },
    get cutShort() {
      return calls?.cutShort ?? false;
    },
  };
}

/** The whitespace on both sides of each tag is layout, which the template puts back. */
function* readReasoning(cursor: Cursor, sink: TextSink): Reading {
  yield* cursor.spaces();
  yield* cursor.until([END_THINK], new TrailingSpace(sink).write);
  yield* cursor.spaces();
}
