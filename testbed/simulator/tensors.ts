import type { Inputs } from '../stand-ins/journal.js';
import type { ModelSpec } from '../stand-ins/kinds.js';
import type { WireTensor } from './protocol.js';

export type Value = string | number | boolean;

const NUMBERS: Record<string, [bytes: number, read: (raw: Buffer, at: number) => Value]> = {
  BOOL: [1, (raw, at) => raw[at] !== 0],
  INT32: [4, (raw, at) => raw.readInt32LE(at)],
  UINT32: [4, (raw, at) => raw.readUInt32LE(at)],
  UINT64: [8, (raw, at) => String(raw.readBigUInt64LE(at))],
  FP32: [4, (raw, at) => raw.readFloatLE(at)],
};

/** A tensor's elements, or undefined where its bytes are not a whole number of them. */
export function decodeRaw(datatype: string, raw: Buffer): Value[] | undefined {
  const values: Value[] = [];
  const number = NUMBERS[datatype];
  for (let at = 0; at < raw.length;) {
    if (at + (number?.[0] ?? 4) > raw.length) return undefined;
    const end = at + (number?.[0] ?? 4 + raw.readUInt32LE(at));
    if (end > raw.length) return undefined;
    values.push(number ? number[1](raw, at) : raw.toString('utf8', at + 4, end));
    at = end;
  }
  return values;
}

export function encodeRaw(datatype: string, values: readonly Value[]): Buffer {
  if (datatype === 'BYTES') {
    const texts = values.map((value) => Buffer.from(String(value)));
    return Buffer.concat(texts.flatMap((text) => [encodeRaw('UINT32', [text.length]), text]));
  }
  if (datatype === 'BOOL') return Buffer.from(values.map(Number));
  if (datatype === 'UINT64') return Buffer.from(BigUint64Array.from(values, BigInt).buffer);
  const numbers = values.map(Number);
  return Buffer.from((datatype === 'FP32' ? Float32Array : Int32Array).from(numbers).buffer);
}

/** Checks a request's tensors against the model, and throws Triton's words for a mismatch. */
export function readInputs(model: ModelSpec, tensors: WireTensor[], raws: Buffer[]): Inputs {
  const inputs: Record<string, Value[]> = {};
  const batch = model.maxBatchSize > 0 ? [-1] : [];
  const required = model.inputs.filter(({ optional }) => !optional);
  for (const [index, { name, datatype, shape: wireShape, contents }] of tensors.entries()) {
    const spec = model.inputs.find((input) => input.name === name);
    if (!spec) throw new Error(`unexpected inference input '${name}' for model '${model.name}'`);
    if (name in inputs) throw new Error(`input '${name}' already exists in request`);
    if (datatype !== spec.datatype) {
      throw new Error(
        `inference input '${name}' data-type is '${datatype}', but model '${model.name}' expects '${spec.datatype}'`,
      );
    }
    const shape = wireShape.map(Number);
    const dims = [...batch, ...spec.dims];
    if (shape.length !== dims.length || dims.some((dim, at) => dim >= 0 && dim !== shape[at])) {
      throw new Error(
        `unexpected shape for input '${name}' for model '${model.name}'. Expected [${dims.join()}], got [${shape.join()}]`,
      );
    }
    if (batch.length > 0 && shape[0] !== Number(tensors[0]?.shape[0])) {
      throw new Error(`input '${name}' batch size does not match other inputs for '${model.name}'`);
    }
    if (contents && raws.length > 0) {
      throw new Error(
        `contents field must not be specified when using raw_input_contents for '${name}' for model '${model.name}'`,
      );
    }
    const values = contents ? typedValues(contents) : decodeRaw(datatype, raws[index] ?? EMPTY);
    if (values?.length !== shape.reduce((product, dim) => product * dim, 1)) {
      throw new Error(`input byte size mismatch for input '${name}' for model '${model.name}'`);
    }
    inputs[name] = datatype === 'FP32' ? rounded(name, values as number[]) : values;
  }
  if (required.some(({ name }) => !(name in inputs))) {
    throw new Error(
      `expected number of inputs between ${required.length} and ${model.inputs.length} but got ${tensors.length} inputs for model '${model.name}'`,
    );
  }
  return inputs;
}

const EMPTY = Buffer.alloc(0);

function typedValues(contents: Record<string, unknown[]>): Value[] {
  const values = Object.values(contents).flat();
  return values.map((value) => (Buffer.isBuffer(value) ? value.toString() : (value as Value)));
}

function rounded(name: string, values: number[]): Value[] {
  const round = (value: number): number => Number(value.toPrecision(6));
  if (name !== 'embedding_bias') return values.map(round);
  return values.flatMap((bias, id) => (bias === 0 ? [] : [`${id}:${round(bias)}`]));
}
