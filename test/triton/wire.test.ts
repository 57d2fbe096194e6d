import { create, toBinary } from '@bufbuild/protobuf';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { ModelStreamInferResponseSchema } from '../../src/triton/generated/grpc_service_pb.js';
import { numberFormat } from '../../src/triton/wire/numbers.js';
import { RequestEncoder } from '../../src/triton/wire/request-encoder.js';
import { ResponseDecoder } from '../../src/triton/wire/response-decoder.js';
import { readRequest, responseOf, signaturesOf } from './harness.js';

const seeded = { seed: 7, numRuns: 300 };
const text = fc.string({ unit: 'grapheme' });

describe('the response decoder', () => {
  const choice = fc.oneof(
    fc.record({ case: fc.constant('boolParam' as const), value: fc.boolean() }),
    fc.record({
      case: fc.constant('int64Param' as const),
      value: fc.bigInt(-(2n ** 63n), 2n ** 62n),
    }),
    fc.record({ case: fc.constant('doubleParam' as const), value: fc.double() }),
    fc.record({ case: fc.constant('stringParam' as const), value: text }),
  );
  const parameters = fc.dictionary(
    fc.constantFrom('triton_final_response', 'triton_final_responsf', 'sequence_id', ''),
    fc.record({ parameterChoice: choice }),
  );
  const tensor = fc.record({
    name: text,
    shape: fc.array(fc.bigInt(-1n, 2n ** 40n)),
    parameters,
    raw: fc.uint8Array({ maxLength: 400, size: 'max' }),
  });

  it('agrees with the generated codec, message after message', () => {
    const decoder = new ResponseDecoder();
    const tensors = fc.uniqueArray(tensor, { selector: ({ name }) => name, maxLength: 4 });
    const check = fc.property(
      text,
      text,
      parameters,
      tensors,
      (errorMessage, id, given, outputs) => {
        const message = create(ModelStreamInferResponseSchema, {
          errorMessage,
          inferResponse: {
            id,
            parameters: given,
            outputs,
            rawOutputContents: outputs.map(({ raw }) => raw),
          },
        });
        decoder.decode(Buffer.from(toBinary(ModelStreamInferResponseSchema, message)));

        const flag = given.triton_final_response?.parameterChoice;
        expect(decoder.error).toBe(errorMessage);
        expect(decoder.final).toBe(flag && flag.value === true);
        expect(decoder.tensorCount).toBe(outputs.length);
        for (const { name, raw } of outputs) {
          expect(decoder.select(Buffer.from(name))).toBe(true);
          expect(decoder.bytes.subarray(decoder.start, decoder.end).equals(raw)).toBe(true);
        }
        expect(decoder.select(Buffer.from('an output that is not there'))).toBe(false);
      },
    );
    fc.assert(check, seeded);
  });

  it('throws on every truncation', () => {
    const whole = responseOf({ text_output: 'x'.repeat(200) }, true);
    for (let length = 1; length < whole.length; length++) {
      expect(() => new ResponseDecoder().decode(whole.subarray(0, length))).toThrow();
    }
  });
});

describe('the request encoder', () => {
  it('writes any text and any number of ids as the generated codec reads them', () => {
    const models = signaturesOf('ensemble');
    const encoderOf = (name: string) => new RequestEncoder(models.find((it) => it.name === name)!);
    const [ensemble, engine] = [encoderOf('ensemble'), encoderOf('tensorrt_llm')];
    const sizes = fc.constantFrom(0, 1, 31, 32, 4095, 4096, 4097);
    const check = fc.property(text, fc.array(text), sizes, (prompt, words, size) => {
      const ids = Array.from({ length: size }, (_, index) => index * 31);
      const texts = ensemble.encode('12', { text_input: prompt, stop_words: words }, []);
      expect(readRequest(texts, models).inputs).toEqual({
        text_input: [prompt],
        stop_words: words,
        max_tokens: [0],
      });
      const tokens = engine.encode('12', { input_ids: ids, undeclared: 1 }, ['undeclared']);
      expect(readRequest(tokens, models).inputs.input_ids).toEqual(ids);
    });
    fc.assert(check, { ...seeded, numRuns: 40 });
  });
});

describe('number formats', () => {
  it.each([
    ['FP16', 0x3c00, 1],
    ['FP16', 0xc100, -2.5],
    ['FP16', 0x0001, 2 ** -24],
    ['FP16', 0x7bff, 65504],
    ['FP16', 0, 0],
    ['BF16', 0x3fc0, 1.5],
  ])('%s %d is %d', (datatype, bits, value) => {
    const buffer = Buffer.alloc(2);
    numberFormat(datatype).write(buffer, 0, value);
    expect(buffer.readUInt16LE()).toBe(bits);
    expect(numberFormat(datatype).read(buffer, 0)).toBe(value);
  });

  it('clamps an integer that its datatype cannot hold', () => {
    const buffer = Buffer.alloc(4);
    numberFormat('INT32').write(buffer, 0, 1e12);
    expect(buffer.readInt32LE()).toBe(2 ** 31 - 1);
  });
});
