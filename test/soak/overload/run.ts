/** Loads a gateway that has 1 GiB and 1,024 descriptors, while other clients use a real Triton. */
import assert from 'node:assert/strict';
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import { parse, stringify } from 'yaml';
import { startRelay } from '../../../testbed/relay/relay.js';
import { TOKENIZERS } from '../../../testbed/stand-ins/tokenizers.js';
import buildForTests from '../../support/build.js';
import { startRedis, type TestRedis } from '../../support/redis.js';
import { SMALL_TOKENIZER, type Stack, startStack } from '../../support/stack.js';
import { clientOf } from './client.js';
import { startDistantRelay } from './distant-relay.js';
import { LARGE_REQUESTS, LOADS } from './loads.js';
import { canRank, RANKED_NODE_OPTION, rankThreads } from './ranking.js';

const MIB = 2 ** 20;
const LIMIT_MIB = 1024;
const MAX_STALL_MS = 100;
/** How much higher the peak may be under more of the same loads. */
const MAX_PEAK_GROWTH = 1.15;
const STALL = 'a stall of';
const CONTEXT_LENGTH = 400_000;
const BYSTANDERS = 20;
const LONGEST_ALONE_MS = 120_000;
/** A multiple of a load reaches its peak early, and then its clients leave. */
const LONGEST_MULTIPLE_MS = 6000;
const LEAST_TOGETHER_SECONDS = 30;
/** Between two rounds of a load that runs with the others. */
const PAUSE_MS = 200;
const WITH_IMAGES =
  "{% for m in messages %}{% for p in m.content %}{{ p.text if p.type == 'text' else '<|image_pad|>' }}{% endfor %}{% endfor %}";
const QUADRATIC =
  '{% for a in messages %}{% for b in messages %}{% if a.role == b.content %}!{% endif %}{% endfor %}{{ a.content }}{% endfor %}';

export interface OverloadOptions {
  readonly loads: readonly string[];
  /** Each load runs alone at each of these multiples of its size, and then with all the others. */
  readonly times: readonly number[];
  readonly alone: boolean;
  /** Whether to begin with `LARGE_REQUESTS`. */
  readonly large: boolean;
  /** A multiple of the loads runs for a fraction of this, since it has that much more to send. */
  readonly togetherSeconds: number;
  readonly judgesTime: boolean;
}

/** `triton` serves `ensemble_0_5_0`. The loads go to simulators, which keep up with them. */
export async function overloadRun(triton: { address: string }, options: OverloadOptions) {
  for (const name of options.loads) LOADS[name].prepare?.();
  // tsx would add a thread of its own to the gateway's memory.
  await buildForTests();
  const loads = options.loads.filter((name) => !LOADS[name].ownGateway);
  const failures: string[] = [];
  const startedMs = performance.now();
  if (loads.length > 0) {
    failures.push(
      ...(await judge(triton, loads, (overload) => overload.run({ ...options, loads }))),
    );
  }
  for (const name of options.alone ? options.loads : []) {
    if (!LOADS[name].ownGateway) continue;
    failures.push(...(await judge(triton, [name], (overload) => overload.runAlone(name, 1))));
  }
  console.log(`  It took ${Math.round((performance.now() - startedMs) / 1000)} s.`);
  assert.deepEqual(
    failures.filter((failure) => options.judgesTime || !failure.includes(STALL)),
    [],
  );
  console.log('  No abrupt close; memory, slots and sockets were at zero after each load.');
}

/** Starts a gateway for these loads, and returns what went wrong in `run`. */
async function judge(
  triton: { address: string },
  loads: readonly string[],
  run: (overload: Overload) => Promise<void>,
) {
  const { descriptors = 1024, redis: needsRedis } = LOADS[loads[0]].ownGateway ?? {};
  const redis = needsRedis && (await startRedis());
  const simulating = fork(new URL('simulators.ts', import.meta.url), [String(CONTEXT_LENGTH)]);
  const [simulators] = await once(simulating, 'message');
  const backends = [simulators[0], simulators[1], simulators[1], simulators[1]];
  const relays = await Promise.all([
    startDistantRelay(triton.address),
    ...backends.map(({ address }) => startRelay(address)),
  ]);
  const [real, shared, narrow, wide, silent] = relays.map(({ address }) => address);
  const vision = { model: 'vllm', chat_template: WITH_IMAGES };
  const config = {
    triton: shared,
    redis: redis?.url,
    tokenizer: TOKENIZERS.qwen3,
    context_length: CONTEXT_LENGTH,
    admin_port: 0,
    limits: { memory_bytes: LIMIT_MIB * MIB },
    keys: [...loads, 'bystander'].map((name) => ({
      name,
      key: name,
      ...LOADS[name]?.limits,
    })),
    models: {
      real: { model: 'ensemble_0_5_0', triton: real },
      vllm: {},
      vision,
      tokens: { model: 'tensorrt_llm' },
      narrow: { ...vision, triton: narrow, max_concurrency: 4 },
      wide: { model: 'vllm', triton: wide, max_concurrency: descriptors },
      silent: { model: 'vllm', triton: silent },
      quadratic: { model: 'vllm', chat_template: QUADRATIC },
    },
  };
  const isRanked = canRank();
  const NODE_OPTIONS = [
    process.env.NODE_OPTIONS,
    '--import ./test/soak/memory-probe.mjs',
    isRanked ? RANKED_NODE_OPTION : '',
  ].join(' ');
  // The arenas are as in the Dockerfile.
  const env = { MALLOC_ARENA_MAX: '2', NODE_OPTIONS };
  const stack = await startStack([], config, { relays, env, descriptors, built: true });
  try {
    const overload = new Overload(
      stack,
      (await stack.gateway.waitForLog('listening')).admin_url,
      redis,
    );
    if (!isRanked || !rankThreads(stack.gateway.pid))
      console.log('  Stalls include waits for a CPU.');
    await overload.start();
    await run(overload);
    const strays = stack.gateway.output().match(/^[^{\n].*/gm) ?? [];
    return [...overload.failures, ...strays.map((line) => `A line that is not JSON: ${line}`)];
  } finally {
    await stack.stop();
    simulating.kill();
    await redis?.stop();
  }
}

class Overload {
  readonly failures: string[] = [];
  /** By multiple. */
  readonly #peaksMib = new Map<number, number>();
  #probes = 0;

  constructor(
    private readonly stack: Stack,
    private readonly adminUrl: string,
    private readonly redis?: TestRedis,
  ) {}

  async start() {
    await this.#until('every model to be ready', (metrics) => {
      const ready = valuesOf(metrics, 'model_ready');
      return ready.length > 0 && !ready.includes(0);
    });
    // The loads are to meet streams that are under way, and not the gateway's very first requests.
    await this.#startBystanders().stop();
    const { rssMib, budgetMib } = await this.#atRest();
    console.log(`  At rest: ${rssMib} MiB resident, and a budget of ${budgetMib} MiB`);
  }

  async run({ loads, times: multiples, large, alone, togetherSeconds }: OverloadOptions) {
    if (large)
      await this.#phase('large requests, one at a time', 1, () => this.#runLargeRequests());
    for (const times of multiples) {
      for (const name of alone ? loads : []) {
        if (times === 1 || !LOADS[name].hasOneSize) await this.runAlone(name, times);
      }
      if (togetherSeconds === 0) continue;
      const least = Math.min(togetherSeconds, LEAST_TOGETHER_SECONDS);
      const signal = AbortSignal.timeout(
        Math.max(Math.ceil(togetherSeconds / times), least) * 1000,
      );
      await this.#phase(`all at once ×${times}`, times, () =>
        this.#runTogether(loads, times, signal),
      );
    }

    const peaks = [...this.#peaksMib.values()];
    if (togetherSeconds > 0 && Math.max(...peaks) > peaks[0] * MAX_PEAK_GROWTH) {
      this.failures.push(`The peak grew with the load: ${peaks.join(', ')} MiB.`);
    }
  }

  runAlone(name: string, times: number) {
    const load = async () => {
      const signal = AbortSignal.timeout(times > 1 ? LONGEST_MULTIPLE_MS : LONGEST_ALONE_MS);
      const context = this.#contextOf(name, times, signal);
      const { alone: expected, run } = LOADS[name];
      await run(context);
      const wasCutShort = signal.aborted && times > 1;
      if (!wasCutShort && !context.outcomes[expected]) context.note(`WRONG: no '${expected}'`);
      if (signal.aborted && times === 1) context.note('WRONG: it did not end');
      return { [name]: context.outcomes };
    };
    return this.#phase(`${name} ×${times}`, times, load, LOADS[name].maxStallMs);
  }

  async #runLargeRequests() {
    const outcomes: Record<string, object> = {};
    for (const [name, [path, body]] of Object.entries(LARGE_REQUESTS)) {
      const client = this.#contextOf('bystander', 1, AbortSignal.timeout(LONGEST_ALONE_MS));
      if ((await client.send(path, body())).outcome !== '200') client.note('WRONG: not served');
      outcomes[name] = client.outcomes;
    }
    return outcomes;
  }

  async #runTogether(loads: readonly string[], times: number, signal: AbortSignal) {
    const repeat = async (name: string) => {
      const context = this.#contextOf(name, times, signal);
      while (!signal.aborted) await LOADS[name].run(context).then(() => delay(PAUSE_MS));
      return [name, context.outcomes] as const;
    };
    return Object.fromEntries(await Promise.all(loads.map(repeat)));
  }

  #contextOf(name: string, times: number, signal: AbortSignal) {
    const { adminUrl, stack, redis } = this;
    const { silence } = stack.relays.at(-1)!;
    const loadTokenizer = () => this.#loadTokenizer();
    return {
      ...clientOf(stack.gateway.url, name, signal),
      times,
      adminUrl,
      loadTokenizer,
      silence,
      redis,
    };
  }

  /** Adds a model with another tokenizer, and takes it away again. */
  async #loadTokenizer() {
    const { configFile } = this.stack.gateway;
    const before = readFileSync(configFile, 'utf8');
    const config = parse(before);
    config.models.added = { model: 'vllm', tokenizer: SMALL_TOKENIZER };
    for (const text of [stringify(config), before]) {
      writeFileSync(configFile, text);
      this.stack.gateway.kill('SIGHUP');
      const isAdded = (metrics: string) => metrics.includes('model_ready{model="added"} 1');
      await this.#until('a reload', (metrics) => isAdded(metrics) === (text !== before));
    }
  }

  /** Runs loads among the bystanders, then judges what all of them got, and the gateway. */
  async #phase(
    title: string,
    times: number,
    load: () => Promise<Record<string, object>>,
    maxStallMs = MAX_STALL_MS,
  ) {
    const { pid } = this.stack.gateway;
    // Makes Linux forget the earlier peak.
    writeFileSync(`/proc/${pid}/clear_refs`, '5');
    const startedMs = performance.now();
    const bystanders = this.#startBystanders();
    const outcomes = await load();
    const seconds = Math.round((performance.now() - startedMs) / 1000);
    const { answers, slowestMs } = await bystanders.stop();
    const { stallMs, stallCpuMs } = await this.#atRest();
    const peakKib = /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))![1];
    const peakMib = Math.round(Number(peakKib) / 1024);
    this.#peaksMib.set(times, Math.max(peakMib, this.#peaksMib.get(times) ?? 0));

    console.log(
      `  ${title}, ${seconds} s: peak ${peakMib} MiB; longest stall ${stallMs} ms (${stallCpuMs} ms of CPU); slowest other answer ${slowestMs} ms`,
    );
    for (const [name, counts] of Object.entries({ ...outcomes, 'other clients': answers })) {
      const entries = Object.entries(counts).sort();
      console.log(
        `    ${name}: ${entries.map(([what, count]) => `${count} × ${what}`).join(', ')}`,
      );
      const wrong = entries.filter(([what]) => what.startsWith('WRONG'));
      this.failures.push(...wrong.map(([what]) => `${title}, ${name}: ${what}`));
    }
    if (peakMib > LIMIT_MIB) this.failures.push(`${title}: a peak of ${peakMib} MiB`);
    if (stallMs > maxStallMs) this.failures.push(`${title}: ${STALL} ${stallMs} ms`);
  }

  #startBystanders() {
    const answers: Record<string, number> = {};
    let isStopping = false;
    let slowestMs = 0;
    const client = async (_: unknown, id: number) => {
      for (let turn = 0; turn === 0 || !isStopping; turn++) {
        const say = `Client ${id} gets all of answer ${turn}, word for word.`;
        const stream = (id + turn) % 4 > 0;
        const startedMs = performance.now();
        const headers = { authorization: 'Bearer bystander' };
        const request = this.stack.ask(
          'real',
          { say, tokensPerSecond: 10 },
          { stream },
          { headers },
        );
        const result = await request.result().catch((error) => ({ error }) as any);
        request.socket.destroy();
        slowestMs = Math.max(slowestMs, Math.round(performance.now() - startedMs));
        const isCorrect = result.text === say && !result.error && (result.done || !stream);
        const outcome = isCorrect
          ? 'complete and correct'
          : `WRONG: ${result.error?.message ?? result.text}`;
        answers[outcome] = (answers[outcome] ?? 0) + 1;
        if (!isCorrect) await delay(PAUSE_MS);
      }
    };
    const running = Promise.all(Array.from({ length: BYSTANDERS }, client));
    return {
      async stop() {
        isStopping = true;
        await running;
        return { answers, slowestMs };
      },
    };
  }

  /** Waits until nothing is held. The one connection that is left is this function's own. */
  async #atRest() {
    const held =
      'memory_reserved_bytes|memory_waiting_requests|connections_busy|generations_(?:queued|running|draining|parked)';
    const metrics = await this.#until(
      'memory, slots and sockets to return to zero',
      (text) => !valuesOf(text, held).some(Boolean) && valuesOf(text, 'connections_idle')[0] <= 1,
    );
    await this.stack.expectGentle();
    const probe = ++this.#probes;
    this.stack.gateway.kill('SIGUSR2');
    const line = await this.stack.gateway.waitForLog((line) => line.probe === probe);
    const budgetMib = Math.round(valuesOf(metrics, 'memory_budget_bytes')[0] / MIB);
    const { stallMs, stallCpuMs, rss } = line;
    return { stallMs, stallCpuMs, rssMib: Math.round(rss / MIB), budgetMib };
  }

  async #until(what: string, check: (metrics: string) => boolean) {
    const deadlineMs = Date.now() + LONGEST_ALONE_MS;
    for (;;) {
      const headers = { connection: 'close' };
      const response = await fetch(`${this.adminUrl}/metrics`, { headers }).catch((cause) => {
        const output = this.stack.gateway.output();
        const reason = /^.*"msg":"shutting down.*/m.exec(output)?.[0] ?? output.slice(-4000);
        throw new Error(`The gateway did not answer for its metrics:\n${reason}`, { cause });
      });
      const metrics = await response.text();
      if (check(metrics)) return metrics;
      const gauges = metrics.match(/^breakwater_(memory|connections|generations_(?!total)).*/gm);
      assert(Date.now() < deadlineMs, `Waited in vain for ${what}:\n${gauges?.join('\n')}`);
      await delay(100);
    }
  }
}

function valuesOf(metrics: string, name: string): number[] {
  const series = new RegExp(`^breakwater_(?:${name})(?:\\{.*\\})? (\\S+)$`, 'gm');
  return [...metrics.matchAll(series)].map(([, value]) => Number(value));
}
