import type { CallHost } from './inference-call.js';
import type { Signature } from './signature.js';
import { RequestEncoder } from './wire/request-encoder.js';

/** A stop stream is never cancelled either, so those to an engine that hangs stay open. */
const MAX_OPEN_PER_CALL = 4;
const MAX_OPEN_PER_MODEL = 4096;

/** Only `stop` means anything; the rest are there because the engine requires them. */
const STOP_INPUTS = {
  stop: true,
  input_ids: 0,
  input_lengths: 0,
  request_output_len: 0,
  text_input: '',
};

/** Sends TensorRT-LLM's stop request, which names a generation by its request id. */
export class StopSender {
  readonly #host: CallHost;
  readonly #engine: string;
  readonly #encoder: RequestEncoder;
  readonly #openById = new Map<string, number>();
  #open = 0;

  constructor(host: CallHost, engine: Signature) {
    this.#host = host;
    this.#engine = engine.name;
    this.#encoder = new RequestEncoder(engine);
  }

  /** At a bound it sends nothing: a stop that has no effect is repeated by whoever asked for it. */
  send(id: string): void {
    if (this.#open >= MAX_OPEN_PER_MODEL || (this.#openById.get(id) ?? 0) >= MAX_OPEN_PER_CALL) {
      this.#host.logger.debug({ model: this.#engine }, 'Earlier stop requests are unanswered');
      return;
    }
    this.#count(id, 1);
    const { connection, openStops } = this.#host;
    const request = this.#encoder.encode(id, STOP_INPUTS, []);
    const ended = new Promise<void>((resolve) => {
      // The reply proves nothing: it can be an error on success, and a success for an unknown id.
      connection.openStream(request, {
        message: () => undefined,
        closed: () => {
          this.#count(id, -1);
          openStops.delete(ended);
          resolve();
        },
      });
    });
    openStops.add(ended);
  }

  #count(id: string, change: number): void {
    const count = (this.#openById.get(id) ?? 0) + change;
    if (count === 0) this.#openById.delete(id);
    else this.#openById.set(id, count);
    this.#open += change;
  }
}
