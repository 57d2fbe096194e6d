import type { Rule } from '../rule.js';

const REBUILD =
  'Rebuild the engine inside the container that serves it, so that both use one TensorRT-LLM version (`pip show tensorrt_llm` prints it).';

/** A TensorRT-LLM engine that does not fit its runtime, its settings or its GPUs. */
export const ENGINE_RULES = [
  {
    id: 'engine-config-mismatch',
    title: "The runtime cannot read the engine's config.json",
    severity: 'error',
    pattern: /out_of_range\.403\] key '\w{1,60}' not found|key 'builder_config' not found/,
    sample: "[json.exception.out_of_range.403] key 'builder_config' not found",
    cause:
      "The engine's config.json is in another TensorRT-LLM version's format. Where the missing key is `builder_config`, the engine likely comes from `trtllm-build` and the runtime is older than 0.8.",
    fix: `${REBUILD} Engines from \`trtllm-build\` need Triton 24.02 or later.`,
  },
  {
    id: 'engine-runtime-mismatch',
    title: 'The model is READY, and every request fails an assertion about dims',
    severity: 'error',
    pattern: /\w: expected \d dims, provided \d dims/,
    sample: 'Assertion failed: input_ids: expected 2 dims, provided 1 dims',
    cause:
      'The engine and the backend come from different TensorRT-LLM versions, and disagree on the rank of a tensor inside the engine. The shape that the client sent is not at fault. The 23.12 image is known for it.',
    fix: 'Build the backend and the engine from one commit, or move both to TensorRT-LLM 0.8 or later (Triton 24.02).',
  },
] as const satisfies readonly Rule[];
