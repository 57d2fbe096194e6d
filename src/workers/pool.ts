import { availableParallelism } from 'node:os';
import type { Piscina } from 'piscina';
import { OverLimit, withinLimit } from '../core/checkpoint.js';
import { GatewayError } from '../core/errors.js';
import type { Logger } from '../core/logger.js';
import { MIB } from '../core/memory.js';
import { DIRECT_BYTES, type Task, type TaskContext, type TaskRunner } from '../core/task.js';
import { threadEntry } from '../core/thread-entry.js';
import { pack, type ResultMessage, type TaskMessage, unpack, unpackError } from './messages.js';
import { Turns } from './turns.js';

export interface PoolLimits {
  /** A larger task goes to a worker at once, and any other once it has run for `directMs`. */
  readonly directBytes: number;
  readonly directMs: number;
  readonly threads: number;
  /** For each thread, whatever its task's size. */
  readonly heapBytes: number;
  readonly waitMs: number;
  readonly runMs: number;
}

/** A task's text, and what is parsed and rendered from it, each at two bytes a character. */
const HEAP_PER_BYTE = 6;
const IDLE_MS = 30_000;

export function poolLimits(memoryBytes: number): PoolLimits {
  const affordable = Math.floor(memoryBytes / (1024 * MIB));
  return {
    directBytes: DIRECT_BYTES,
    directMs: 20,
    // The second is for other keys, while one key keeps the first busy.
    threads: 1 + Math.max(1, Math.min(affordable, availableParallelism() - 1, 7)),
    heapBytes: Math.min(32 * MIB + memoryBytes / 16, 512 * MIB),
    waitMs: 30_000,
    runMs: 30_000,
  };
}

/** Runs a small task on this thread, and any other on a worker. Workers exist only while in use. */
export class WorkerPool implements TaskRunner {
  readonly #turns: Turns;
  #threads: Promise<Piscina> | undefined;

  constructor(
    private readonly limits: PoolLimits,
    private readonly logger: Logger,
  ) {
    this.#turns = new Turns(limits.threads, limits.waitMs);
  }

  async run<Input, Output>(
    task: Task<Input, Output>,
    input: Input,
    bytes: number,
    { caller, isWanted }: TaskContext,
  ): Promise<Output> {
    if (bytes <= this.limits.directBytes && !task.needsWorker) {
      const deadlineMs = performance.now() + this.limits.directMs;
      try {
        return withinLimit(
          () => performance.now() > deadlineMs,
          () => task.run(input),
        );
      } catch (thrown) {
        if (!(thrown instanceof OverLimit)) throw thrown;
      }
    }
    const releaseMemory = caller.memory.retain();
    try {
      const result = await this.#turns.take(caller.keyName ?? '', () => {
        if (isWanted?.() === false)
          throw new GatewayError('invalid_request', 'The client disconnected.');
        return this.#runOnWorker(task, input, bytes);
      });
      if ('error' in result) throw unpackError(result.error);
      return unpack(result.output) as Output;
    } finally {
      releaseMemory();
    }
  }

  async close(): Promise<void> {
    await (await this.#threads)?.destroy();
  }

  async #runOnWorker(
    { module, name }: Pick<TaskMessage, 'module' | 'name'>,
    input: unknown,
    bytes: number,
  ): Promise<ResultMessage> {
    const threads = await (this.#threads ??= this.#start());
    const { runMs } = this.limits;
    const heapBytes = this.limits.heapBytes + HEAP_PER_BYTE * bytes;
    const transferList: ArrayBuffer[] = [];
    const message: TaskMessage = { module, name, input: pack(input, transferList), heapBytes };
    // This ends the thread, and the next task starts another.
    const signal = AbortSignal.timeout(runMs);
    try {
      return (await threads.run(message, { transferList, signal })) as ResultMessage;
    } catch (thrown) {
      if (!signal.aborted) throw thrown;
      const reason = `Preparing the request took more than ${runMs / 1000} s. Send a smaller one.`;
      throw new GatewayError('request_too_large', reason);
    }
  }

  async #start(): Promise<Piscina> {
    const { Piscina } = await import('piscina');
    const { url, execArgv } = threadEntry('./thread.js', import.meta.url);
    return new Piscina({
      filename: url.href,
      execArgv,
      minThreads: 0,
      maxThreads: this.limits.threads,
      idleTimeout: IDLE_MS,
      recordTiming: false,
      // Otherwise an idle thread blocks, and never collects its garbage.
      atomics: 'disabled',
      resourceLimits: { maxYoungGenerationSizeMb: 12 },
    }).on('error', (err: unknown) => this.logger.warn({ err }, 'an idle worker thread failed'));
  }
}
