import type { Signature } from '../signature.js';
import { type NumberFormat, numberFormat } from './numbers.js';
import type { ResponseDecoder } from './response-decoder.js';

/** Reads one of a model's outputs from its responses, in the datatype that the model declares. */
export class OutputTensor {
  readonly #nameBytes: Buffer;
  readonly #datatype: string;
  #format: NumberFormat | undefined;

  constructor(
    model: Signature,
    readonly name: string,
  ) {
    this.#nameBytes = Buffer.from(name);
    this.#datatype = model.outputs.get(name)?.datatype ?? 'INVALID';
  }

  /** Points the response's `start` and `end` at the first string. False if there is none. */
  selectString(response: ResponseDecoder): boolean {
    if (!response.select(this.#nameBytes) || response.start === response.end) return false;
    const start = response.start + 4;
    const end = start + response.bytes.readUInt32LE(response.start);
    if (end > response.end) throw new Error(`A string runs past the end of '${this.name}'.`);
    response.start = start;
    response.end = end;
    return true;
  }

  string(response: ResponseDecoder): string | undefined {
    if (!this.selectString(response)) return undefined;
    return response.bytes.toString('utf8', response.start, response.end);
  }

  number(response: ResponseDecoder): number | undefined {
    if (!response.select(this.#nameBytes) || response.start === response.end) return undefined;
    return (this.#format ??= numberFormat(this.#datatype)).read(response.bytes, response.start);
  }

  numbers(response: ResponseDecoder, maxCount = Infinity): number[] {
    if (!response.select(this.#nameBytes)) return [];
    const format = (this.#format ??= numberFormat(this.#datatype));
    const count = Math.min(Math.floor((response.end - response.start) / format.bytes), maxCount);
    const values = new Array<number>(Math.max(count, 0));
    for (let index = 0; index < count; index++) {
      values[index] = format.read(response.bytes, response.start + index * format.bytes);
    }
    return values;
  }
}
