import assert from 'node:assert/strict';
import { TOKENIZERS } from '../../testbed/stand-ins/tokenizers.js';
import { type Stack, startStack } from '../support/stack.js';
import { behave, BULKY, seeded } from './traffic.js';

const CLIENTS = 32;
const ROUNDS = 10;
/** The rounds in which caches fill and code is compiled. */
const WARM_UP_ROUNDS = 4;
const MAX_GROWTH = 1.1;

export interface SoakReplica {
  readonly address: string;
  /** Crashes it, and brings it back at the same address. */
  restart(): Promise<void>;
}

/** Sends mixed traffic to two replicas, and crashes one of them in each round. */
export async function mixedRun(replicas: SoakReplica[], release: string, total: number) {
  const inner = { model: `tensorrt_llm${release}`, continue_on_failure: true };
  const config = {
    tokenizer: TOKENIZERS.qwen3,
    max_concurrency: 12,
    models: { ensemble: { model: `ensemble${release}` }, tokens: inner, [BULKY]: inner, vllm: {} },
    timeouts: { slow_reader_seconds: 1.5 },
  };
  const env = { NODE_OPTIONS: '--import ./test/soak/memory-probe.mjs' };
  const stack = await startStack(replicas, config, { env });
  try {
    const outcomes: Record<string, number> = {};
    const memory = [];
    const random = seeded(total);
    let sent = 0;
    for (let round = 1; round <= ROUNDS; round++) {
      const restartAt = Math.floor((total * (round - 0.5)) / ROUNDS);
      let restarted: Promise<void> | undefined;
      const client = async () => {
        while (sent < (total * round) / ROUNDS) {
          if (sent === restartAt) restarted = replicas[round % replicas.length].restart();
          const outcome = await behave(stack.gateway.url, sent++, random);
          outcomes[outcome] = (outcomes[outcome] ?? 0) + 1;
        }
      };
      await Promise.all(Array.from({ length: CLIENTS }, client));
      await restarted;
      memory.push(await atRest(stack, round));
      console.log(
        `  ${sent} requests: ${memory.at(-1)!.liveMb} MB live, ${memory.at(-1)!.rssMb} MB resident`,
      );
    }

    console.table(Object.fromEntries(Object.entries(outcomes).sort()));
    assert.deepEqual(
      Object.keys(outcomes).filter((outcome) => outcome.includes('WRONG')),
      [],
    );
    assert(outcomes['complete and correct'] > total / 2, 'Too few answers were completed.');
    const [warm, last] = [memory[WARM_UP_ROUNDS - 1], memory[ROUNDS - 1]];
    assert(last.liveMb <= warm.liveMb * MAX_GROWTH, `Live memory grew from ${warm.liveMb} MB.`);
    assert(last.rssMb <= warm.rssMb * MAX_GROWTH, `Resident memory grew from ${warm.rssMb} MB.`);
    console.log('  No reset, no abrupt close; slots and sockets were at zero after each round.');
  } catch (error) {
    const { models } = await stack.get('/status');
    const columns = ['replica', 'triton_model', 'state', 'queued', 'running', 'draining', 'parked'];
    console.table(
      models.flatMap(({ endpoints }: any) => endpoints),
      columns,
    );
    console.table(stack.relays.map(({ counts }) => counts));
    throw error;
  } finally {
    await stack.stop();
  }
}

/** Waits for slots, streams and clients' sockets to return to zero, and measures memory there. */
async function atRest(stack: Stack, probe: number) {
  await stack.until('/status', ({ models, replicas }) => {
    const endpoints = models.flatMap(({ endpoints }: any) => endpoints);
    const isBusy = ({ queued, running, draining, parked }: any) =>
      queued + running + draining + parked > 0;
    return replicas.every(({ up }: any) => up) && !endpoints.some(isBusy);
  });
  await stack.expectGentle();
  stack.gateway.kill('SIGUSR2');
  const { live, rss, sockets } = await stack.gateway.waitForLog((line) => line.probe === probe);
  // What remains is a connection to each replica, and this function's own to `/status`.
  assert(sockets <= stack.relays.length + 2, `${sockets} sockets are still open.`);
  const toMb = (bytes: number) => Math.round(bytes / 1e5) / 10;
  return { liveMb: toMb(live), rssMb: toMb(rss) };
}
