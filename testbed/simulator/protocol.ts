import { fileURLToPath } from 'node:url';
import type { ServiceDefinition } from '@grpc/grpc-js';
import { loadSync, type MethodDefinition } from '@grpc/proto-loader';

/** Triton's service through proto-loader, a codec that shares nothing with the gateway's. */
export const SERVICE = loadSync('grpc_service.proto', {
  includeDirs: [fileURLToPath(new URL('../../protos', import.meta.url))],
  keepCase: true,
  longs: String,
  enums: String,
  defaults: true,
  oneofs: true,
})['inference.GRPCInferenceService'] as ServiceDefinition;

export const STREAM_INFER = SERVICE.ModelStreamInfer as MethodDefinition<object, object>;

export interface WireTensor {
  name: string;
  datatype: string;
  shape: readonly (string | number)[];
  contents?: Record<string, unknown[]> | null;
}

export interface InferRequest {
  model_name: string;
  id: string;
  parameters: Record<string, { bool_param?: boolean }>;
  inputs: WireTensor[];
  outputs: { name: string }[];
  raw_input_contents: Buffer[];
}

const INFER_RESPONSE_TAG = 0x12;

/** Some fields of a `ModelInferResponse`. Parts can be encoded once and joined many times. */
export function encodePart(fields: object): Buffer {
  const message = STREAM_INFER.responseSerialize({ infer_response: fields });
  const lengthEnd = message.findIndex((byte, at) => at > 0 && byte < 0x80);
  return message.subarray(lengthEnd + 1);
}

/** A `ModelStreamInferResponse` made of two parts. */
export function joinParts(head: Buffer, body: Buffer): Buffer {
  const message = Buffer.allocUnsafe(6 + head.length + body.length);
  let at = message.writeUInt8(INFER_RESPONSE_TAG);
  let length = head.length + body.length;
  for (; length > 0x7f; length >>>= 7) message[at++] = (length & 0x7f) | 0x80;
  message[at++] = length;
  at += head.copy(message, at);
  return message.subarray(0, at + body.copy(message, at));
}
