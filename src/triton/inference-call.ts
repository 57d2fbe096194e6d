import { status } from '@grpc/grpc-js';
import type { BackendCall, BackendListener } from '../core/backend.js';
import { GatewayError } from '../core/errors.js';
import type { Logger } from '../core/logger.js';
import {
  errorFromMessage,
  errorFromSilence,
  errorFromStatus,
  type ErrorContext,
} from './call-errors.js';
import type {
  InferenceStream,
  StreamReader,
  StreamStatus,
  TritonConnection,
} from './connection.js';
import type { OutputReader } from './dialects/dialect.js';
import { ResponseDecoder } from './wire/response-decoder.js';

/** What a call needs of its replica. */
export interface CallHost {
  readonly connection: Pick<TritonConnection, 'openStream'>;
  readonly logger: Logger;
  /** Each resolves when the stream of a stop request ends, which can be after its generation's. */
  readonly openStops: Set<Promise<void>>;
  /** What discovery last saw may no longer be true. */
  recheck(): void;
}

export interface CallPlan extends ErrorContext {
  readonly reader: OutputReader;
  readonly decoupled: boolean;
  readonly traceparent?: string;
  readonly sendStop?: BackendCall['stop'];
}

type State =
  | { readonly name: 'waiting' | 'reading' | 'complete' | 'faulted' | 'cancelled' }
  | { readonly name: 'refused'; readonly error: GatewayError };

const READING: State = { name: 'reading' };

/** How backends acknowledge a stop on the stream of the stopped request. */
const STOPPED = /has been stopped|cancell?ed/i;

// Each response is read to its end before the next arrives, so one decoder serves every call.
const response = new ResponseDecoder();

/** One request on a stream of its own, read to its end whatever goes wrong on the way. */
export class InferenceCall implements BackendCall, StreamReader {
  readonly #host: CallHost;
  readonly #plan: CallPlan;
  readonly #listener: BackendListener;
  readonly #stream: InferenceStream;
  #state: State = { name: 'waiting' };
  #stopRequested = false;

  constructor(host: CallHost, request: Buffer, plan: CallPlan, listener: BackendListener) {
    this.#host = host;
    this.#plan = plan;
    this.#listener = listener;
    this.#stream = host.connection.openStream(request, this, plan.traceparent);
  }

  stop(onEnd?: (wasSent: boolean) => void): void {
    const { name } = this.#state;
    if (name === 'complete' || name === 'refused' || !this.#plan.sendStop) return;
    this.#stopRequested = true;
    this.#plan.sendStop((wasSent) => this.#tell(() => onEnd?.(wasSent)));
  }

  /** The gateway's only abrupt close of an inference stream. */
  cancel(): void {
    if (this.#isLive()) this.#state = { name: 'cancelled' };
    this.#stream.cancel();
  }

  message(bytes: Buffer): void {
    if (!this.#isLive()) return;
    try {
      response.decode(bytes);
      if (response.error === '') this.#onResponse();
      else this.#onError(response.error, response.final === undefined);
    } catch (cause) {
      this.#onUnusable(cause);
    }
  }

  closed(result: StreamStatus): void {
    const error = this.#errorAtClose(result);
    if (error && error.blame === 'backend') this.#host.recheck();
    this.#tell(() => this.#listener.end(error));
  }

  /** As a fault, since the engine may still be at work, and a stop can reach it by the new connection. */
  cutOff(): void {
    if (this.#isLive()) this.#fault(errorFromSilence());
    this.closed({ code: status.UNAVAILABLE, details: '' });
  }

  #isLive(): boolean {
    return this.#state === READING || this.#state.name === 'waiting';
  }

  #onResponse(): void {
    const { reader, decoupled } = this.#plan;
    const last = response.final === true || !decoupled;
    const output =
      response.tensorCount > 0 ? reader.read(response, last) : last ? reader.flush?.() : undefined;
    this.#state = last ? { name: 'complete' } : READING;
    if (!output) return;
    try {
      this.#listener.output(output, last);
    } catch (thrown) {
      this.#fault(GatewayError.from(thrown));
    }
  }

  #onError(message: string, lacksFinalFlag: boolean): void {
    this.#plan.reader.noteError?.(message);
    if (this.#stopRequested && STOPPED.test(message)) {
      this.#state = { name: 'complete' };
      return;
    }
    const beforeBackend = lacksFinalFlag && this.#state.name === 'waiting';
    const error = errorFromMessage(message, this.#plan, beforeBackend);
    if (error.details.neverStarted) this.#state = { name: 'refused', error };
    else this.#fault(error);
  }

  #onUnusable(cause: unknown): void {
    if (!(cause instanceof GatewayError)) {
      const message = 'The backend sent a response that the gateway cannot read.';
      this.#fault(new GatewayError('backend_error', message, { cause }));
    } else if (this.#stopRequested) this.#state = { name: 'complete' };
    else this.#fault(cause);
  }

  #fault(error: GatewayError): void {
    this.#state = { name: 'faulted' };
    if (error.code === 'model_unavailable') this.#host.recheck();
    this.#tell(() => this.#listener.fault(error));
  }

  #errorAtClose(result: StreamStatus): GatewayError | undefined {
    if (this.#state.name === 'refused') return this.#state.error;
    if (!this.#isLive()) return undefined;
    if (result.code !== status.OK) {
      return errorFromStatus(result, this.#plan, this.#state === READING);
    }
    const message = 'The backend ended its stream before the generation was complete.';
    return new GatewayError('incomplete_generation', message);
  }

  #tell(notify: () => void): void {
    try {
      notify();
    } catch (err) {
      this.#host.logger.error({ err, model: this.#plan.model }, 'A listener to a call failed');
    }
  }
}
