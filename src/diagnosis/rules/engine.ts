import type { Rule } from '../rule.js';

/** A TensorRT-LLM engine that does not fit its runtime, its settings or its GPU. */
export const ENGINE_RULES = [
  {
    id: 'engine-files-missing',
    variant: 'elsewhere',
    title: "The engine's folder is not on this machine",
    severity: 'warning',
    sample: 'gpt_model_path: /engines/llama does not exist',
    cause:
      'The path is likely one inside the container, which the doctor cannot see from here. If it is missing there too, the model will not load.',
    fix: 'Run the doctor where Triton runs, or check the mount: `docker run -v HOST_DIR:THAT_PATH`.',
  },
  {
    id: 'engine-files-missing',
    title: 'The engine is not where gpt_model_path points',
    severity: 'error',
    pattern:
      /Cannot find engine config file|model path at [^\n]{0,300}does not exist|Both encoder and decoder model paths are empty|Error opening engine file|File does not exist: [^\n]{0,300}config\.json|parse_error\.101\] parse error at line 1, column 1:/,
    sample: 'Assertion failed: Cannot find engine config file /engines/llama/config.json',
    cause:
      '`gpt_model_path` does not lead to a config.json and one .engine file for each rank. Early versions report a missing config.json as `[json.exception.parse_error.101] parse error at line 1, column 1`.',
    fix: 'Set `gpt_model_path` (`engine_dir`) to the output folder of `trtllm-build`, by its path inside the container. A converted checkpoint is not an engine.',
  },
  {
    id: 'engine-config-mismatch',
    title: "The runtime cannot read the engine's config.json",
    severity: 'error',
    pattern: /\[json\.exception\.\w{1,20}\.\d{3}\]|key 'builder_config' not found/,
    sample: "[json.exception.out_of_range.403] key 'builder_config' not found",
    cause:
      "The engine's config.json is not in the format of this TensorRT-LLM version. Where the missing key is `builder_config`, the engine likely comes from `trtllm-build` and the runtime is older than 0.8, or the folder holds a checkpoint and no engine.",
    fix: 'Rebuild the engine inside the container that serves it, so that both use one TensorRT-LLM version (`pip show tensorrt_llm` prints it). Engines from `trtllm-build` need Triton 24.02 or later.',
  },
  {
    id: 'inflight-batching-unsupported',
    title: 'The engine was not built for in-flight batching',
    severity: 'error',
    pattern: /TrtGptModelInflightBatching requires/,
    sample:
      'TrtGptModelInflightBatching requires GPT attention plugin with packed input and paged KV cache.',
    cause:
      '`gpt_model_type` asks for in-flight batching, and the engine lacks the GPT attention plugin, packed input or a paged KV cache.',
    fix: 'Rebuild with `trtllm-build --gpt_attention_plugin float16 --remove_input_padding enable --paged_kv_cache enable` (with the older build.py, `--use_inflight_batching`). Setting `gpt_model_type` to `V1` also loads, and gives up streaming.',
  },
  {
    id: 'engine-runtime-mismatch',
    variant: 'image',
    title: 'In-flight batching on the 23.12 image',
    severity: 'warning',
    sample: 'gpt_model_type: inflight_fused_batching on Triton 23.12',
    cause:
      'On the 23.12 image such a model is likely to be READY and then fail every request, because its backend and its engine builder differ.',
    fix: 'Send one request with `breakwater doctor --triton HOST:PORT`. If it fails, move to Triton 24.02 or later and rebuild the engine.',
  },
  {
    id: 'engine-runtime-mismatch',
    title: 'The model is READY, and every request fails an assertion about dims',
    severity: 'error',
    pattern: /expected \d dims, provided \d dims/,
    sample: 'Assertion failed: input_ids: expected 2 dims, provided 1 dims',
    cause:
      'The engine and the backend come from different TensorRT-LLM versions, and likely disagree on the rank of packed input. The shape that the client sent is not at fault. The 23.12 image is known for it.',
    fix: 'Build the backend and the engine from one commit, or move both to TensorRT-LLM 0.8 or later (Triton 24.02). Setting `gpt_model_type` to `V1` is a reported workaround that gives up streaming.',
  },
  {
    id: 'engine-gpu-mismatch',
    title: 'The engine was built for another GPU',
    severity: 'error',
    pattern: /generated on an incompatible device|expecting compute \d+\.\d+ got compute/,
    sample:
      'The engine plan file is generated on an incompatible device, expecting compute 8.6 got compute 8.0, please rebuild.',
    cause: 'An engine runs only on the GPU generation that built it.',
    fix: 'Rebuild the engine on the kind of GPU that serves it.',
  },
  {
    id: 'engine-version-mismatch',
    title: 'The engine was built by another version',
    severity: 'error',
    pattern:
      /d == a \+ length|Expected length \(?\d{0,12}\)? ?!= real length|Version tag does not match|engine plan file is not compatible with this version|Serialization assertion/,
    sample: 'Assertion failed: d == a + length',
    cause:
      'An engine runs only on the TensorRT-LLM and TensorRT versions that built it, and this one was built by others.',
    fix: 'Rebuild the engine inside the container that serves it, so that both use one TensorRT-LLM version (`pip show tensorrt_llm` prints it).',
  },
  {
    id: 'kv-cache-too-small',
    variant: 'tensorrt-llm',
    title: "TensorRT-LLM's KV cache cannot hold one full sequence",
    severity: 'error',
    pattern: /must be large enough to process at least 1 sequence/,
    sample:
      'Assertion failed: maxTokensInPagedKvCache (2048) must be large enough to process at least 1 sequence to completion',
    cause: "The KV cache has room for fewer tokens than the engine's longest sequence.",
    fix: 'Raise `kv_cache_free_gpu_mem_fraction` or `max_tokens_in_paged_kv_cache` in <model>/config.pbtxt, or rebuild with a smaller `--max_seq_len`.',
  },
  {
    id: 'kv-cache-assertion',
    title: "An assertion fails in TensorRT-LLM's KV cache",
    severity: 'error',
    pattern:
      /Assertion failed: [^\n]{0,400}kvCacheManager\.cpp|mNextBlocks\.empty\(\)|No free blocks left/,
    sample: 'Assertion failed: mNextBlocks.empty()',
    cause:
      'The KV cache lost track of its blocks, which fails every request in the batch. It is likely a bug in TensorRT-LLM that shows under load, with block reuse or a full cache.',
    fix: 'Restart Triton with `enable_kv_cache_reuse` set to `false` and `batch_scheduler_policy` to `guaranteed_no_evict`, or upgrade the container and rebuild the engine.',
  },
  {
    id: 'speculative-decoding-mismatch',
    title: 'Speculative decoding is set up differently from the engine',
    severity: 'error',
    pattern:
      /Assertion failed: [^\n]{0,400}(?:lookahead|medusa|eagle|explicitDraftTokens)\w{0,40}\.(?:cpp|h):/,
    sample: 'Assertion failed: 8 != 24 (tensorrt_llm/layers/lookaheadDecodingLayer.cpp:60)',
    cause:
      'The draft settings in config.pbtxt likely do not give the draft length or the mode that the engine was built for.',
    fix: "Make `decoding_mode` and its parameters in <model>/config.pbtxt agree with `speculative_decoding_mode` and `max_draft_len` in the engine's config.json, or rebuild without speculative decoding.",
  },
  {
    id: 'bfloat16-unsupported',
    title: 'A bfloat16 engine on an early runtime',
    severity: 'warning',
    sample: '"precision": "bfloat16" on Triton 23.10',
    cause:
      'TensorRT-LLM 0.5 likely cannot decode with a bfloat16 engine: the model loads, and the first request crashes Triton.',
    fix: 'Rebuild the engine with `--dtype float16`, or use a later Triton.',
  },
] as const satisfies readonly Rule[];
