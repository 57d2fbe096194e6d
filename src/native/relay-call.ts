import { status } from '@grpc/grpc-js';
import type { BackendCall, BackendListener } from '../core/backend.js';
import { GatewayError } from '../core/errors.js';
import {
  errorFromSilence,
  errorFromStatus,
  isLocalStatus,
  isRestricted,
} from '../triton/call-errors.js';
import type { InferenceStream, StreamReader, StreamStatus } from '../triton/connection.js';
import { newRequestId, type Wiring } from '../triton/model.js';
import { ResponseDecoder } from '../triton/wire/response-decoder.js';
import { isFromModel, relayedError, type TritonError } from './errors.js';
import { IdSwap, type Reply, responseOf } from './wire/reply.js';
import { fieldsOf } from './wire/fields.js';
import type { InferRequest } from './wire/request.js';

export interface RelayPlan {
  readonly request: InferRequest;
  /** Sends it as `ModelInfer`, whose errors keep their status. */
  readonly isUnary: boolean;
  readonly traceparent?: string;
  readonly tokensIn: (response: ResponseDecoder) => number;
  /** Must not throw. An error that ends the call without a reply goes to the listener alone. */
  readonly onReply: (reply: Reply) => void;
}

type State =
  | { readonly name: 'waiting' | 'reading' | 'over' }
  /** No backend has seen the request, so the error waits for the stream's end. */
  | { readonly name: 'refused'; readonly error: GatewayError };

const READING: State = { name: 'reading' };
const OVER: State = { name: 'over' };
const MODEL_VERSION_FIELD = 2;
/** Node drops a trailer that ends with a space, as HTTP/2 demands. Some of Triton's errors do. */
const LOST_WORDS = 'Triton gave no readable reason. Send the request on a stream to see it.';

// Each response is read to its end before the next arrives, so one decoder serves every call.
const response = new ResponseDecoder();

/** A client's own request, under the gateway's id, on a stream of its own that is read to its end. */
export class RelayCall implements BackendCall, StreamReader {
  readonly #id = newRequestId();
  readonly #swap: IdSwap;
  readonly #stream: InferenceStream;
  readonly #isDecoupled: boolean;
  #state: State = { name: 'waiting' };
  /** A decoupled model may report an error, and go on. */
  #error: GatewayError | undefined;

  constructor(
    private readonly wiring: Wiring,
    private readonly plan: RelayPlan,
    private readonly listener: BackendListener,
  ) {
    const { request, traceparent, isUnary } = plan;
    this.#isDecoupled = wiring.deployment.model.decoupled;
    this.#swap = new IdSwap(this.#id, request.head.id);
    const bytes = request.withId(this.#id, this.#isDecoupled);
    this.#stream = wiring.host.connection.openStream(bytes, this, traceparent, isUnary);
  }

  stop(onEnd?: (wasSent: boolean) => void): void {
    if (this.#state.name === 'refused' || (this.#state === OVER && !this.#error)) return;
    this.wiring.stops?.send(this.#id, onEnd);
  }

  cancel(): void {
    this.#state = OVER;
    this.#stream.cancel();
  }

  message(bytes: Buffer): void {
    if (!this.#isLive()) return;
    try {
      const unary = this.plan.isUnary ? this.#swap.inResponse(bytes) : undefined;
      response.decode(unary ?? bytes);
      if (response.error !== '') this.#onError(bytes);
      else this.#onResponse(unary ?? this.#swap.inStreamResponse(bytes));
    } catch (cause) {
      const message = 'The backend sent a response that the gateway cannot read.';
      this.#fault(new GatewayError('backend_error', message, { cause }));
    }
  }

  closed(result: StreamStatus): void {
    const error = this.#errorAtClose(result);
    this.#state = OVER;
    if (error?.blame === 'backend' && !error.details.mayBeClients) this.wiring.host.recheck();
    this.listener.end(error);
  }

  /** As a fault, since the engine may still be at work, and a stop can reach it by the new connection. */
  cutOff(): void {
    if (this.#isLive()) this.#fault(errorFromSilence());
    this.closed({ code: status.UNAVAILABLE, details: '' });
  }

  #isLive(): boolean {
    return this.#state === READING || this.#state.name === 'waiting';
  }

  #onResponse(message: Buffer): void {
    const isLast = response.final === true || !this.#isDecoupled;
    const isEmpty = response.tensorCount === 0;
    const isFlagOnly = isLast && isEmpty && this.#isDecoupled && !this.#namesVersion(message);
    const newTokens = isEmpty ? 0 : this.plan.tokensIn(response);
    const error = isLast ? this.#error : undefined;
    this.#state = isLast ? OVER : READING;
    if (!error) this.listener.output({ newTokens }, isLast);
    this.plan.onReply({ type: 'reply', message, isLast, isFlagOnly });
    if (error) this.#fault(error);
  }

  /** A model's own response names the version that ran. A bare flag only repeats the request's. */
  #namesVersion(message: Buffer): boolean {
    const version = fieldsOf(responseOf(message)).find((it) => it.number === MODEL_VERSION_FIELD);
    return String(version?.payload ?? '') !== this.plan.request.head.modelVersion;
  }

  #onError(bytes: Buffer): void {
    const isRefusal = response.final === undefined && this.#state.name === 'waiting';
    const isLast = response.final !== false || !this.#isDecoupled;
    const error = this.#relayed(response.error, isRefusal);
    if (isRefusal) {
      this.#state = { name: 'refused', error };
      return;
    }
    this.#state = READING;
    this.#error ??= error;
    const message = this.#swap.inError(bytes);
    this.plan.onReply({ type: 'reply', message, isLast, isFlagOnly: false, error });
    if (isLast) this.#fault(this.#error);
  }

  #fault(error: GatewayError): void {
    this.#state = OVER;
    this.#error = error;
    this.listener.fault(error);
  }

  #errorAtClose(result: StreamStatus): GatewayError | undefined {
    if (this.#state.name === 'refused') return this.#state.error;
    if (this.#state === OVER) return undefined;
    const { code, details } = result;
    if (code === status.OK) {
      const message = 'The backend ended its stream before the generation was complete.';
      return new GatewayError('incomplete_generation', message);
    }
    if (this.plan.isUnary && !isLocalStatus(details) && !isRestricted(details)) {
      return this.#relayed(details || LOST_WORDS, !isFromModel(code), code);
    }
    const context = { model: this.plan.request.head.modelName, prompt: '' };
    return errorFromStatus(result, context, this.#state === READING);
  }

  #relayed(words: string, isRefusal: boolean, grpcStatus?: status): TritonError {
    const { modelName: model, modelVersion: version } = this.plan.request.head;
    const source = { model, version, isRefusal, grpcStatus };
    return relayedError(this.#swap.inText(words), source);
  }
}
