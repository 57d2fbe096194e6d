import type { OutgoingHttpHeaders } from 'node:http';
import type { FastifyReply } from 'fastify';
import type { Timeouts } from '../core/settings.js';
import { type ChunkWriter, chunkWriter } from './chunk-writer.js';
import { cut, limitFlush } from './disconnect.js';

const HEADERS = {
  'content-type': 'text/event-stream; charset=utf-8',
  'cache-control': 'no-cache, no-transform',
  // Otherwise nginx holds back 16 kB of tokens.
  'x-accel-buffering': 'no',
};

/** No blank line follows: in a stream with `id:` lines, the Python SDK would take it for an event. */
const HEARTBEAT = ': keep-alive\n';

/** A queued request keeps its chance of a 503 for this long, which is under most proxies' 60 s. */
const LONGEST_HEADER_WAIT_MS = 40_000;

/** A whole number is stored in place, where a fraction is one more object for each token to touch. */
const wholeMs = (): number => Math.trunc(performance.now());

export interface EventStreamOptions {
  readonly timeouts: Pick<Timeouts, 'heartbeatMs' | 'slowReaderMs'>;
  /** The client has caught up, after `isBehind` was true. */
  readonly onDrain: () => void;
  /** It stayed behind for too long, and its connection is about to be closed. */
  readonly onTooSlow: () => void;
  /** Asked before a heartbeat that would send the headers, and so rule out an error status. */
  readonly isQueued?: () => boolean;
}

/** A server-sent event response. Its headers wait for the first write or heartbeat. */
export class EventStream {
  #state: 'waiting' | 'flowing' | 'behind' | 'closed' = 'waiting';
  #writer: ChunkWriter | undefined;
  /** Before the first write, when the stream was made. */
  #wroteMs = wholeMs();
  #timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly reply: FastifyReply,
    private readonly options: EventStreamOptions,
  ) {
    this.#wake(options.timeouts.heartbeatMs);
  }

  /** The status is sent, so an error has to be a frame. */
  get isOpen(): boolean {
    return this.#writer !== undefined;
  }

  /** What is written now would only pile up in memory. */
  get isBehind(): boolean {
    return this.#state === 'behind';
  }

  write(frames: string): void {
    if (this.#state === 'closed') return;
    const writer = this.#writer ?? this.#open();
    this.#wroteMs = wholeMs();
    if (frames === '' || writer.write(frames) || this.#state === 'behind') return;
    this.#state = 'behind';
    writer.sink.once('drain', this.#onDrain);
    this.#wake(this.options.timeouts.slowReaderMs);
  }

  end(frames: string): void {
    if (this.#state === 'closed') return;
    if (!this.#writer) this.#open();
    this.release();
    this.reply.raw.end(frames);
    limitFlush(this.reply, this.options.timeouts.slowReaderMs);
  }

  /** What is written in this turn of the event loop shares one packet. */
  bundle(): void {
    const { socket } = this.reply.raw;
    if (!socket || socket.writableCorked > 0) return;
    socket.cork();
    setImmediate(() => socket.uncork());
  }

  /** Cuts the connection, which no client takes for a complete answer. */
  dropSlowReader(): void {
    this.release();
    this.options.onTooSlow();
    cut(this.reply.raw);
  }

  /** Stops the timers: the client has gone, or gets an ordinary reply instead. */
  release(): void {
    this.#state = 'closed';
    this.#writer?.sink.off('drain', this.#onDrain);
    clearTimeout(this.#timer);
  }

  #open(): ChunkWriter {
    const { raw } = this.reply.hijack();
    this.bundle();
    raw.writeHead(200, Object.assign(this.reply.getHeaders() as OutgoingHttpHeaders, HEADERS));
    this.#state = 'flowing';
    return (this.#writer = chunkWriter(raw));
  }

  readonly #onDrain = (): void => {
    this.#state = 'flowing';
    this.#wake(this.options.timeouts.heartbeatMs);
    this.options.onDrain();
  };

  #wake(afterMs: number): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(this.#onTimer, Math.ceil(afterMs));
  }

  readonly #onTimer = (): void => {
    if (this.#state === 'behind') return this.dropSlowReader();
    const { heartbeatMs } = this.options.timeouts;
    const dueInMs = this.#wroteMs + heartbeatMs - performance.now();
    this.#wake(dueInMs > 0 ? dueInMs : heartbeatMs);
    if (dueInMs <= 0 && !this.#holdsHeaders()) this.write(HEARTBEAT);
  };

  #holdsHeaders(): boolean {
    if (this.isOpen || !this.options.isQueued?.()) return false;
    return performance.now() - this.#wroteMs <= LONGEST_HEADER_WAIT_MS;
  }
}
