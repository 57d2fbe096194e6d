import { randomInt } from 'node:crypto';
import type { Tool } from '../../core/request.js';
import type { ToolParserName } from '../../core/settings.js';
import type { Cursor, Reading } from './cursor.js';

export const MAX_NAME_CHARACTERS = 256;

/** Thrown by a reader at the first character that cannot belong to a call. */
export class MalformedCall extends Error {}

export function* expect(cursor: Cursor, literal: string): Reading {
  if (!(yield* cursor.accept(literal))) throw new MalformedCall();
}

/** Where a reader reports one call after another. */
export interface CallSink {
  /** Throws `MalformedCall` for a tool that may not be called. */
  name(name: string): Tool;
  /** The next piece of the arguments' JSON. It may come before the name. */
  arguments(text: string): void;
  complete(): void;
}

/** How to find and read calls in a model's output. */
export interface CallSyntax {
  /** Each starts a call, wherever it occurs. */
  readonly openers: readonly string[];
  /** Characters that start a call when they are the first of the answer. */
  readonly bareOpeners?: readonly string[];
  /** Reads what follows an opener. For a bare one, `opener` is empty and it is still unread. */
  read(cursor: Cursor, calls: CallSink, opener: string): Reading;
  /** Replaces ids in OpenAI's style. */
  readonly newCallId?: () => string;
}

export interface ToolFormat extends CallSyntax {
  readonly name: ToolParserName;
  /** What must survive in the output for calls to be read. Some are special tokens. */
  readonly markers: readonly string[];
  /** The text that starts a call. Put at the end of a prompt, it goes to the parser first. */
  callOpening(name?: string): string;
}

/** The formats of one family of models, which a chat template tells apart. */
export interface ToolFormatFamily {
  recognises(templateSource: string): boolean;
  formatFor(templateSource: string): ToolFormat;
}

const ALPHANUMERIC = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789';

export function randomAlphanumeric(length: number): string {
  return Array.from({ length }, () => ALPHANUMERIC.charAt(randomInt(ALPHANUMERIC.length))).join('');
}
