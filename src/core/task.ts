/** Work that grows with a client's input. It runs on the main thread only while it is small. */
import type { Caller } from './caller.js';
import { parseJson, stringifyJson } from './json.js';

/** A task with more input than this goes to a worker at once. */
export const DIRECT_BYTES = 128 * 1024;

/**
 * A function that can run on any thread, and can be given up and run again. Its input and output
 * are plain data. Bytes in either are moved to the other thread, and must not be used afterwards.
 */
export interface Task<Input, Output> {
  /** A worker finds it as the export `name` of this module. */
  readonly module: string;
  readonly name: string;
  /** It is slow whatever its input's size, so it never runs on the main thread. */
  readonly needsWorker?: boolean;
  run(input: Input): Output;
  /** On a worker, seals whatever would take the main thread long to receive. */
  seal?(output: Output): Output;
}

export interface TaskContext {
  readonly caller: Pick<Caller, 'keyName' | 'memory' | 'noteIgnored'>;
  /** A task that is no longer wanted when its turn comes is not started. Absent, it always is. */
  readonly isWanted?: () => boolean;
}

export interface TaskRunner {
  /** `bytes` is the size of the JSON in `input`, sealed or not yet parsed. */
  run<Input, Output>(
    task: Task<Input, Output>,
    input: Input,
    bytes: number,
    context: TaskContext,
  ): Promise<Output>;
}

declare const CONTENTS: unique symbol;

/** A value as JSON in UTF-8, which the main thread passes on without opening it. */
export type Sealed<Value> = Uint8Array & { readonly [CONTENTS]?: Value };

export function seal<Value>(value: Value | Sealed<Value>): Sealed<Value> {
  return value instanceof Uint8Array ? value : new TextEncoder().encode(stringifyJson(value));
}

export function unseal<Value>(value: Value | Sealed<Value>): Value {
  return value instanceof Uint8Array
    ? (parseJson(new TextDecoder().decode(value)) as Value)
    : value;
}

export function asBuffer({ buffer, byteOffset, length }: Uint8Array): Buffer {
  return Buffer.from(buffer, byteOffset, length);
}

export function sealedBytes(value: unknown): number {
  return value instanceof Uint8Array ? value.length : 0;
}
