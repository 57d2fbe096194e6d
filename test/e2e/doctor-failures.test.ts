import { afterAll, beforeAll, expect, it } from 'vitest';
import { loadSettings } from '../../src/config/load.js';
import type { Finding } from '../../src/core/finding.js';
import { examineTriton } from '../../src/doctor/live/examine-triton.js';
import { inOrder } from '../../src/doctor/report.js';
import { findingsIn } from '../doctor/log-forms.js';
import { recordingLogger } from '../limits/recording-logger.js';
import { type Gateway, startGateway } from '../support/gateway.js';
import { SMALL_TOKENIZER } from '../support/stack.js';
import { describeOnTriton, type ScriptedTriton, startScriptedTriton } from '../support/triton.js';

const NO_SYMBOL =
  'unable to load shared library: /opt/backends/libtriton_tensorrtllm.so: undefined symbol: __aarch64_swp4_sync';
const NO_KEY = "[json.exception.out_of_range.403] key 'builder_config' not found";
const NO_TOKENIZER = "Couldn't instantiate the backend tokenizer from one of:\n(1) a file";
const NOT_INFLIGHT =
  'TrtGptModelInflightBatching requires GPT attention plugin with packed input and paged KV cache.';
const WRONG_DIMS =
  '[TensorRT-LLM][ERROR] Assertion failed: input_ids: expected 2 dims, provided 1 dims (/app/runtime/tllmRuntime.cpp:138)\n1 0x7f0000001000 /opt/backends/libtriton_tensorrtllm.so(+0x1000)';

type Arguments = Parameters<typeof startScriptedTriton>;

/** Each failure has a Triton of its own, and model names of its own for the one gateway. */
const STAGES = {
  symbol: [['tensorrt_llm_0_5_0'], { loadErrors: { tensorrt_llm_0_5_0: NO_SYMBOL } }],
  config: [
    ['ensemble', 'tensorrt_llm_bls'],
    {
      loadErrors: {
        tensorrt_llm: NO_KEY,
        preprocessing: NO_TOKENIZER,
        postprocessing: NO_TOKENIZER,
      },
    },
  ],
  inflight: [['ensemble_whole'], { loadErrors: { tensorrt_llm_whole: NOT_INFLIGHT } }],
  dims: [['ensemble_0_7_1'], { defaults: { failAfter: 0, message: WRONG_DIMS } }],
  crash: [['generic'], { defaults: { crashAfter: 0 } }],
} satisfies Record<string, Arguments>;

const errors = (findings: readonly Finding[]) =>
  inOrder(findings).filter(({ severity }) => severity === 'error');
const ids = (findings: readonly Finding[]) => findings.map(({ id }) => id);

describeOnTriton('five failures from public reports, staged on Triton 23.10', () => {
  const tritons = {} as Record<keyof typeof STAGES, ScriptedTriton>;
  let gateway: Gateway;

  beforeAll(async () => {
    const common = {
      release: '23.10' as const,
      tokenizer: SMALL_TOKENIZER,
      args: ['--exit-on-error=false'],
    };
    await Promise.all(
      Object.entries(STAGES).map(async ([name, [kinds, options]]) => {
        const triton = await startScriptedTriton(kinds, { ...common, ...options });
        tritons[name as keyof typeof STAGES] = triton;
      }),
    );
    const triton = Object.values(tritons).map(({ address }) => address);
    gateway = await startGateway({ config: { triton, tokenizer: SMALL_TOKENIZER } });
  });
  afterAll(() => Promise.all([gateway, ...Object.values(tritons)].map((part) => part?.stop())));

  const live = async ({ address }: ScriptedTriton) =>
    errors(
      await examineTriton({
        settings: loadSettings(['--triton', address], {}),
        logger: recordingLogger(),
        guardStreams: () => new AbortController().signal,
      }),
    );
  const logged = async ({ server }: ScriptedTriton) => errors(await findingsIn(server.log()));

  async function clientError(model: string) {
    const { status, error } = await gateway.client.completions.create({ model, prompt: 'Hi' }).then(
      () => expect.unreachable(),
      (thrown) => thrown,
    );
    expect(error.message).toMatch(/^[^\n/]{1,240}$/);
    return { status, ...error };
  }

  async function expectOperatorToBeTold(model: string, { id, cause, fix }: Finding) {
    const { models } = (await (await fetch(`${gateway.url}/status`)).json()) as any;
    expect(models.find(({ name }: any) => name === model).findings).toContainEqual(
      expect.objectContaining({ id, cause, fix }),
    );
    await gateway.waitForLog((line) => line.model === model && Object.values(line).includes(fix));
  }

  it.each([
    ['symbol', 'tensorrt_llm_0_5_0', ['undefined-symbol']],
    ['config', 'ensemble', ['tokenizer-load-failed', 'engine-config-mismatch']],
    ['config', 'tensorrt_llm_bls', ['tokenizer-load-failed', 'engine-config-mismatch']],
    ['inflight', 'ensemble_whole', ['inflight-batching-unsupported']],
  ] as const)('explains a failed load: %s, through %s', async (stage, model, expected) => {
    expect(ids(await logged(tritons[stage]))).toEqual(expected);
    const findings = await live(tritons[stage]);
    expect(ids(findings)).toEqual(expected);

    const finding = findings.find(({ models }) => models.includes(model))!;
    expect(await clientError(model)).toMatchObject({
      status: 503,
      finding: finding.id,
      message: expect.stringContaining(`failed to load in Triton (${finding.id})`),
    });
    await expectOperatorToBeTold(model, finding);
  });

  it('explains a READY model that fails every request', async () => {
    const findings = await live(tritons.dims);
    expect(findings).toMatchObject([
      { id: 'engine-runtime-mismatch', models: ['ensemble_0_7_1', 'tensorrt_llm_0_7_1'] },
    ]);
    expect(await clientError('ensemble_0_7_1')).toMatchObject({
      status: 502,
      finding: 'engine-runtime-mismatch',
      message: expect.stringContaining('expected 2 dims, provided 1 dims'),
    });
    await expectOperatorToBeTold('ensemble_0_7_1', findings[0]);
  });

  it('explains a crash, which a client sees as a lost connection', async () => {
    expect(await clientError('generic')).toMatchObject({
      status: 502,
      code: 'backend_connection_lost',
      message: expect.stringContaining('Triton may have crashed'),
    });
    await tritons.crash.server.exited;
    expect(await logged(tritons.crash)).toMatchObject([
      { id: 'server-crash', cause: expect.stringContaining('does not show where') },
    ]);

    await tritons.crash.restart();
    expect(await live(tritons.crash)).toMatchObject([
      {
        id: 'server-crash',
        models: ['generic'],
        cause: expect.stringContaining('ordinary request'),
      },
    ]);
  });
});
