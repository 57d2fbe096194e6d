import { LRUCache } from 'lru-cache';
import type { ModelSpec } from '../stand-ins/kinds.js';
import { encodePart, joinParts, STREAM_INFER, type InferRequest } from './protocol.js';
import { encodeRaw, type Value } from './tensors.js';

export type Outputs = Readonly<Record<string, readonly Value[] | false | undefined>>;

/** The gRPC stream that a request came on. */
export interface Outlet {
  write(message: Buffer): void;
  /** One of its requests has had its last response. */
  release(): void;
}

/** Tokens repeat, so most responses are encoded only once. */
const bodies = new LRUCache<string, Buffer>({
  maxSize: 16 << 20,
  sizeCalculation: (body, key) => body.length + key.length,
});

const finalFlag = (final: boolean): object => ({ triton_final_response: { bool_param: final } });

/** The responses to one request. */
export class Reply {
  readonly #head: Buffer;
  readonly #outputs: ModelSpec['outputs'];
  readonly #layout: string;
  readonly #wantsEmptyFinal: boolean;
  readonly #id: string;

  constructor(
    private readonly model: ModelSpec,
    request: InferRequest,
    readonly outlet: Outlet,
  ) {
    const wanted = request.outputs.map(({ name }) => name);
    const unknown = wanted.find((name) => !model.outputs.some((output) => output.name === name));
    if (unknown) {
      throw new Error(`unexpected inference output '${unknown}' for model '${model.name}'`);
    }
    this.#id = request.id;
    this.#head = encodePart({ model_name: model.name, model_version: '1', id: request.id });
    this.#outputs = model.outputs.filter(({ name }) => !wanted[0] || wanted.includes(name));
    this.#layout = `${model.name} ${wanted.join()}`;
    this.#wantsEmptyFinal = !!request.parameters.triton_enable_empty_final_response?.bool_param;
  }

  send(outputs: Outputs, final: boolean): void {
    const values = this.#outputs.map(({ name }) => outputs[name]);
    const key = `${this.#layout} ${final} ${JSON.stringify(values)}`;
    let body = bodies.get(key);
    if (!body) bodies.set(key, (body = this.#encode(outputs, final)));
    this.outlet.write(joinParts(this.#head, body));
    if (final) this.outlet.release();
  }

  fail(message: string, final = true): void {
    const infer_response = { id: this.#id, parameters: finalFlag(final) };
    this.outlet.write(STREAM_INFER.responseSerialize({ error_message: message, infer_response }));
    if (final) this.outlet.release();
  }

  /** The final flag by itself, which reaches only a client that asked for it. */
  close(): void {
    if (this.#wantsEmptyFinal) this.send({}, true);
    else this.outlet.release();
  }

  #encode(outputs: Outputs, final: boolean): Buffer {
    const batch = this.model.maxBatchSize > 0 ? [1] : [];
    const tensors = this.#outputs.flatMap(({ name, datatype, dims }) => {
      const values = outputs[name];
      if (!values) return [];
      const shape = [...batch, ...dims.slice(1).map(() => 1), values.length];
      return [{ name, datatype, shape, raw: encodeRaw(datatype, values) }];
    });
    return encodePart({
      parameters: finalFlag(final),
      outputs: tensors,
      raw_output_contents: tensors.map(({ raw }) => raw),
    });
  }
}
