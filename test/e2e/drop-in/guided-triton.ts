import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll } from 'vitest';
import { writeRepository } from '../../../testbed/stand-ins/repository.js';
import { startTriton } from '../../../testbed/triton/launch.js';
import { startGateway } from '../../support/gateway.js';
import type { Bench } from './client.js';

const GUIDED = 'parameters { key: "guided_decoding_backend" value { string_value: "xgrammar" } }\n';

/**
 * For the enclosing block: a real Triton whose TensorRT-LLM stand-in declares guided decoding, and
 * a gateway that serves it under `models`. The stand-in records a schema, and says its script.
 */
export function deployGuided(kinds: ('tensorrt_llm' | 'ensemble' | 'vllm')[], models?: object) {
  const bench = {} as Bench;
  let triton: Awaited<ReturnType<typeof startTriton>> | undefined;
  let standIns: ReturnType<typeof writeRepository> | undefined;
  beforeAll(async () => {
    const { path, tokenizer, journal } = (standIns = writeRepository(kinds));
    appendFileSync(join(path, 'tensorrt_llm/config.pbtxt'), GUIDED);
    triton = await startTriton({ release: '24.10', repository: path });
    const gateway = await startGateway({ config: { triton: triton.address, tokenizer, models } });
    Object.assign(bench, { gateway, journal });
  });
  afterAll(async () => {
    await bench.gateway?.stop();
    await triton?.stop();
    standIns?.remove();
  });
  return bench;
}
