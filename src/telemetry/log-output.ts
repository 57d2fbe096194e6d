import { constants, fstatSync, openSync, writeSync } from 'node:fs';
import { Socket } from 'node:net';
import { isatty } from 'node:tty';

const STDOUT = 1;
const MAX_PENDING_BYTES = 4 * 1024 * 1024;
const RETRY_MS = 10;
const FLUSH_DEADLINE_MS = 2000;

/**
 * Writes lines to stdout at once, so that a crash loses none, and holds them while the reader is
 * behind. pino's own destination would block either the event loop or a pool thread, and a blocked
 * pool thread keeps the process from exiting.
 */
export class LogOutput {
  readonly #descriptor = openWithoutBlocking();
  readonly #onDropped: (lines: number) => void;
  #pending: Buffer[] = [];
  #pendingBytes = 0;
  #droppedLines = 0;
  #retry: NodeJS.Timeout | undefined;

  /** `onDropped` is called once the reader has caught up. */
  constructor(onDropped: (lines: number) => void) {
    this.#onDropped = onDropped;
  }

  write(line: string): void {
    if (this.#pendingBytes >= MAX_PENDING_BYTES) {
      this.#droppedLines += 1;
      return;
    }
    const bytes = Buffer.from(line);
    this.#pending.push(bytes);
    this.#pendingBytes += bytes.length;
    if (!this.#retry) this.#send();
  }

  /** Blocks until the reader has taken everything, or the deadline has passed. */
  flush(): void {
    const deadline = performance.now() + FLUSH_DEADLINE_MS;
    const neverSignalled = new Int32Array(new SharedArrayBuffer(4));
    this.#send();
    while (this.#pendingBytes > 0 && performance.now() < deadline) {
      Atomics.wait(neverSignalled, 0, 0, RETRY_MS);
      this.#send();
    }
  }

  #send(): void {
    clearTimeout(this.#retry);
    this.#retry = undefined;
    let sentLines = 0;
    for (const line of this.#pending) {
      const written = this.#writeSome(line);
      this.#pendingBytes -= written;
      if (written < line.length) {
        this.#pending[sentLines] = line.subarray(written);
        break;
      }
      sentLines += 1;
    }
    this.#pending = this.#pending.slice(sentLines);

    if (this.#pendingBytes > 0) {
      this.#retry = setTimeout(() => this.#send(), RETRY_MS).unref();
    } else if (this.#droppedLines > 0) {
      const lines = this.#droppedLines;
      this.#droppedLines = 0;
      this.#onDropped(lines);
    }
  }

  #writeSome(bytes: Buffer): number {
    try {
      return writeSync(this.#descriptor, bytes);
    } catch (error) {
      // Anything but a full pipe (a closed one, a full disk) has nowhere to be reported.
      return (error as NodeJS.ErrnoException).code === 'EAGAIN' ? 0 : bytes.length;
    }
  }
}

function openWithoutBlocking(): number {
  try {
    // A terminal is opened anew, because the shell shares the flags of the inherited descriptor.
    if (isatty(STDOUT)) {
      const { O_WRONLY, O_NONBLOCK, O_NOCTTY } = constants;
      return openSync('/dev/stdout', O_WRONLY | O_NONBLOCK | O_NOCTTY);
    }
    const stats = fstatSync(STDOUT);
    // Wrapping a pipe in a socket is Node's only way to set O_NONBLOCK on it.
    if (stats.isFIFO() || stats.isSocket()) new Socket({ fd: STDOUT, readable: false }).unref();
  } catch {
    // The inherited descriptor still works, though it may block.
  }
  return STDOUT;
}
