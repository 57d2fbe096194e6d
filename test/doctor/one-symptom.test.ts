import { describe, expect, it } from 'vitest';
import { type RuleName, ruleNamed } from '../../src/diagnosis/rules.js';
import { findingsIn } from './log-forms.js';

const raisedIn = (file: string, caller: string, exception: string) =>
  [
    'Traceback (most recent call last):',
    `  File "/usr/lib/python3/dist-packages/${file}", line 9, in ${caller}`,
    '    step()',
    exception,
  ].join('\n');
const BAD_JSON = 'json.decoder.JSONDecodeError: Extra data: line 2 column 1 (char 9)';
const NO_MEMORY = 'torch.OutOfMemoryError: CUDA out of memory.';
const OLD_DRIVER = 'RuntimeError: CUDA driver version is insufficient for CUDA runtime version';
const FORBIDDEN = 'HTTPError: 403 Client Error: Forbidden';
const region = (reason: string) =>
  `Unable to initialize shared memory key 'a' to requested size (9 bytes). Error: ${reason}`;
const shapes = (expected: string, got: string) =>
  `unexpected shape for input 'a' for model 'b'. Expected ${expected}, got ${got}`;
const repoId = (id: string) =>
  `OSError: Repo id must be in the form 'repo_name' or 'namespace/repo_name': '${id}'.`;

describe.each<[string, [RuleName, string][]]>([
  [
    'malformed JSON',
    [
      ['model-file-invalid', BAD_JSON],
      ['output-unparsed', raisedIn('vllm/tool_parsers/a.py', 'extract_tool_calls', BAD_JSON)],
      ['usage-report-failed', raisedIn('vllm/usage/a.py', '_report_usage_once', BAD_JSON)],
    ],
  ],
  [
    'no GPU memory',
    [
      ['out-of-memory', raisedIn('vllm/v1/a.py', 'capture_model', NO_MEMORY)],
      ['out-of-memory/weights', raisedIn('vllm/layers/a.py', 'create_weights', NO_MEMORY)],
      ['out-of-memory/weights', `${NO_MEMORY}\n\nAt:\n  /vllm/layers/a.py(9): create_weights`],
    ],
  ],
  [
    'a wrong shape',
    [
      ['request-shape-mismatch', shapes('[-1,8]', '[8]')],
      ['request-shape-mismatch', shapes('[3,8,8]', '[1,3,8,8]')],
      ['request-shape-mismatch/size', shapes('[-1,3,8,8]', '[1,8,8,3]')],
      ['request-shape-mismatch/size', shapes('[8]', '[9]')],
    ],
  ],
  [
    'an old driver',
    [
      ['gpu-unavailable', OLD_DRIVER],
      ['gpu-unavailable/built', raisedIn('flashinfer/sampling.py', 'run', OLD_DRIVER)],
    ],
  ],
  [
    'a refused download',
    [
      ['hub-access-failed', FORBIDDEN],
      ['request-value-refused/url', raisedIn('vllm/connections.py', 'get_bytes', FORBIDDEN)],
    ],
  ],
  [
    'no shared memory',
    [
      ['shared-memory-too-small', region('No space left on device')],
      ['shared-memory-too-small/name', region('No such file or directory')],
    ],
  ],
  [
    'a path that is no hub id',
    [
      ['tokenizer-files-missing', repoId('/models/llama/hf')],
      ['tokenizer-files-missing/bucket', repoId('gs://models/llama')],
    ],
  ],
  [
    "the tokenizer's exception",
    [
      [
        'python-package-conflict/preprocessing',
        raisedIn('mistral_common/a.py', 'f', 'KeyError: 3'),
      ],
      [
        'request-value-refused/messages',
        raisedIn(
          'mistral_common/a.py',
          'f',
          "ValueError: Unexpected role 'user' after role 'tool'",
        ),
      ],
      [
        'engine-code-failed/tokenizer',
        raisedIn('transformers/tokenization_utils.py', 'f', 'RuntimeError: Already borrowed'),
      ],
    ],
  ],
])('%s', (_, cases) => {
  it.each(cases)('is told apart as %s', async (rule, log) => {
    const { id, cause } = ruleNamed(rule);
    expect(await findingsIn(log)).toMatchObject([{ id, cause }]);
  });
});

it('names the fused all-reduce before FlashInfer as a whole', async () => {
  const log = raisedIn('flashinfer/comm/a.py', 'run', 'RuntimeError: CUDA error: launch failure');
  expect((await findingsIn(log))[0]?.fix).toContain('fuse_allreduce_rms');
});

it('does not offer to turn DeepGEMM off for a model that needs it', async () => {
  const log =
    'RuntimeError: Sparse Attention Indexer needs more: it requires DeepGEMM to be installed';
  const [finding] = await findingsIn(log);
  expect(finding?.fix).toContain('Install `deep_gemm`');
  expect(finding?.fix).not.toContain('VLLM_USE_DEEP_GEMM');
});

describe("vLLM's errors in a row", () => {
  const logged = (source: string, text: string) => `ERROR 03-04 05:06:07 [${source}] ${text}`;

  it('are read one by one, so that a refused request hides no crash', async () => {
    const log = [
      logged('serving.py:4', "ValueError: This model's maximum context length is 8 tokens."),
      logged('core.py:9', NO_MEMORY),
    ].join('\n');
    expect(await findingsIn(log)).toMatchObject([
      { id: 'out-of-memory' },
      { id: 'prompt-too-long' },
    ]);
  });

  it('keep a traceback whole when another process writes into it', async () => {
    const lines = raisedIn('vllm/lora/a.py', 'run', 'KeyError: 3').split('\n');
    const log = lines.map((line) => logged('core.py:9', line));
    log.splice(2, 0, logged('serving.py:4', 'Working'));
    expect(await findingsIn(log.join('\n'))).toMatchObject([{ id: 'lora-setup-invalid' }]);
  });
});

it('blames an abort on its exception, even where that is otherwise a warning', async () => {
  const reason = 'Streaming is only supported if model is deployed using decoupled mode.';
  const abort = [
    "terminate called after throwing an instance of 'std::runtime_error'",
    `  what():  ${reason}`,
    'Signal (6) received.',
    ' 9# 0x00007F31C2A41B70 in /opt/tritonserver/backends/tensorrtllm/libtriton_tensorrtllm.so',
  ];
  expect(await findingsIn(abort.join('\n'))).toMatchObject([
    { id: 'not-decoupled', severity: 'error' },
  ]);
  // Several ranks write to one log, so an effect can come before its cause.
  const effectFirst = ['MPI_ABORT was invoked on rank 0 in communicator MPI_COMM_WORLD', ...abort];
  expect(await findingsIn(effectFirst.join('\n'))).toMatchObject([
    { id: 'not-decoupled', severity: 'error' },
  ]);
  expect(await findingsIn(reason)).toMatchObject([{ id: 'not-decoupled', severity: 'warning' }]);
});
