import { create, toBinary, type MessageInitShape } from '@bufbuild/protobuf';
import { ModelInferRequestSchema } from '../generated/grpc_service_pb.js';
import type { Signature, TensorSpec } from '../signature.js';
import { numberFormat } from './numbers.js';

type Scalar = string | number | boolean;
export type TensorValue = Scalar | readonly string[] | readonly number[] | Float32Array;

/** By tensor name. A name that the model does not declare is left out of the request. */
export type InputValues = Readonly<Record<string, TensorValue | undefined>>;

const ID_TAG = (3 << 3) | 2;
const RAW_INPUT_TAG = (7 << 3) | 2;

/** Inputs that are neutral at one. Any other required input is filled with zeros or ''. */
const NEUTRAL_AT_ONE =
  /^(n|best_of|beam_width|num_beams|num_return_sequences|len(gth)?_penalty|repetition_penalty)$/;

/**
 * Encodes ModelInferRequests for one model. Protobuf messages merge when they are concatenated,
 * so the parts that never change are encoded once, by the generated codec, and then only copied.
 */
export class RequestEncoder {
  readonly #model: Signature;
  readonly #head: Uint8Array;
  readonly #scalarHeaders = new Map<string, Uint8Array>();
  readonly #outputHeaders = new Map<string, Uint8Array>();

  constructor(model: Signature) {
    this.#model = model;
    this.#head = fragment({
      modelName: model.name,
      // Without this, a model that ends with a bare flag never says that it has finished.
      parameters: {
        triton_enable_empty_final_response: { parameterChoice: { case: 'boolParam', value: true } },
      },
    });
    for (const input of model.inputs.values()) {
      this.#scalarHeaders.set(input.name, this.#inputHeader(input, 1));
    }
    for (const name of model.outputs.keys()) {
      this.#outputHeaders.set(name, fragment({ outputs: [{ name }] }));
    }
  }

  encode(id: string, values: InputValues, outputs: readonly string[]): Buffer {
    const parts = [this.#head, textField(ID_TAG, id)];
    for (const input of this.#model.inputs.values()) {
      const given = Object.hasOwn(values, input.name) ? values[input.name] : undefined;
      if (given === undefined && input.optional) continue;
      const elements = elementsOf(given ?? fillerOf(input), input);
      const scalarHeader = elements.length === 1 && this.#scalarHeaders.get(input.name);
      parts.push(
        scalarHeader || this.#inputHeader(input, elements.length),
        input.datatype === 'BYTES' ? rawStrings(elements) : rawNumbers(elements, input.datatype),
      );
    }
    for (const name of outputs) {
      const header = this.#outputHeaders.get(name);
      if (header) parts.push(header);
    }
    return Buffer.concat(parts);
  }

  #inputHeader(input: TensorSpec, count: number): Uint8Array {
    const flexible = input.dims.lastIndexOf(-1);
    const dims = input.dims.map((size, axis) =>
      axis === flexible ? Math.ceil(count / fixedCount(input)) : Math.abs(size),
    );
    const shape = (this.#model.batched ? [1, ...dims] : dims).map(BigInt);
    return fragment({ inputs: [{ name: input.name, datatype: input.datatype, shape }] });
  }
}

function fragment(fields: MessageInitShape<typeof ModelInferRequestSchema>): Uint8Array {
  return toBinary(ModelInferRequestSchema, create(ModelInferRequestSchema, fields));
}

function fixedCount(input: TensorSpec): number {
  return input.dims.reduce((product, size) => product * Math.abs(size), 1);
}

function fillerOf(input: TensorSpec): Scalar {
  return input.datatype === 'BYTES' ? '' : Number(NEUTRAL_AT_ONE.test(input.name));
}

function elementsOf(value: TensorValue, input: TensorSpec): ArrayLike<Scalar> {
  return typeof value === 'object' ? value : new Array<Scalar>(fixedCount(input)).fill(value);
}

function rawNumbers(elements: ArrayLike<Scalar>, datatype: string): Buffer {
  const format = numberFormat(datatype);
  const size = elements.length * format.bytes;
  const buffer = field(RAW_INPUT_TAG, size);
  const start = buffer.length - size;
  for (let index = 0; index < elements.length; index++) {
    format.write(buffer, start + index * format.bytes, Number(elements[index]));
  }
  return buffer;
}

function rawStrings(elements: ArrayLike<Scalar>): Buffer {
  const texts = Array.from(elements, String);
  const size = texts.reduce((sum, text) => sum + 4 + Buffer.byteLength(text), 0);
  const buffer = field(RAW_INPUT_TAG, size);
  let offset = buffer.length - size;
  for (const text of texts) {
    const length = buffer.write(text, offset + 4);
    offset = buffer.writeUInt32LE(length, offset) + length;
  }
  return buffer;
}

function textField(tag: number, text: string): Buffer {
  const size = Buffer.byteLength(text);
  const buffer = field(tag, size);
  buffer.write(text, buffer.length - size);
  return buffer;
}

/** A length-delimited field whose last `size` bytes are left for the caller to fill. */
function field(tag: number, size: number): Buffer {
  const lengthBytes = Math.ceil((32 - Math.clz32(size | 1)) / 7);
  const buffer = Buffer.allocUnsafe(1 + lengthBytes + size);
  buffer[0] = tag;
  for (let index = 1, rest = size; index <= lengthBytes; index++, rest >>>= 7) {
    buffer[index] = (rest & 0x7f) | (index < lengthBytes ? 0x80 : 0);
  }
  return buffer;
}
