import type { Rule } from '../rule.js';

/** vLLM's common failures at start-up. */
export const VLLM_RULES = [
  {
    id: 'kv-cache-too-small',
    title: 'The KV cache cannot hold one full context',
    severity: 'error',
    pattern:
      /larger than the maximum number of tokens that can be stored in KV cache|No available memory for the cache blocks|larger than the available KV cache memory/,
    sample:
      "ValueError: The model's max seq len (32768) is larger than the maximum number of tokens that can be stored in KV cache (9040).",
    cause:
      'After the weights are loaded, too little GPU memory is left for one sequence of the full context length.',
    fix: 'In model.json, lower `max_model_len` or raise `gpu_memory_utilization` (the sample file has 0.5). Otherwise use a quantized model or a larger `tensor_parallel_size`.',
  },
  {
    id: 'vllm-version-mismatch',
    title: "Triton's vLLM backend does not fit the installed vLLM",
    severity: 'error',
    pattern:
      /(?<!EngineArgs\.__init__\(\) )(?:got an unexpected keyword argument|required positional argument)[^]{0,2000}?backends\/vllm\//,
    sample:
      "TypeError: from_engine_args() got an unexpected keyword argument 'usage_context'\n  /opt/tritonserver/backends/vllm/model.py(120): initialize",
    cause:
      "The backend's model.py calls vLLM in a way that the installed version does not accept, so the two likely come from different releases.",
    fix: 'Use the `tritonserver:YY.MM-vllm-python-py3` image as it comes, or install the vLLM version that the release notes of your backend name: `pip install vllm==VERSION`.',
  },
  {
    id: 'out-of-memory',
    variant: 'gpu-in-use',
    title: 'Another process holds the GPU memory that vLLM wants',
    severity: 'error',
    pattern: /less than desired GPU memory utilization|Error in memory profiling/,
    sample:
      'ValueError: Free memory on device (6.1/23.6 GiB) on startup is less than desired GPU memory utilization (0.9, 21.2 GiB).',
    cause:
      'vLLM claims a share of the whole GPU, and another process or model instance already holds part of it.',
    fix: 'Free the GPU (`nvidia-smi` lists its users), or lower `gpu_memory_utilization` in model.json so that the shares add up to less than 1.',
  },
  {
    id: 'vllm-context-too-long',
    title: "max_model_len is beyond the model's own",
    severity: 'error',
    pattern: /is greater than the derived max_model_len/,
    sample:
      'ValueError: User-specified max_model_len (16384) is greater than the derived max_model_len (max_position_embeddings=8192)',
    cause: 'model.json asks for a longer context than the model was trained for.',
    fix: 'Lower `max_model_len` in model.json to the derived value, or remove it.',
  },
  {
    id: 'vllm-unknown-argument',
    title: 'model.json has a key that this vLLM does not know',
    severity: 'error',
    pattern: /EngineArgs\.__init__\(\) got an unexpected keyword argument/,
    sample:
      "TypeError: AsyncEngineArgs.__init__() got an unexpected keyword argument 'disable_log_requests'",
    cause:
      "Each key of model.json is passed to vLLM's engine, whose arguments change between releases.",
    fix: "Remove or rename the key in <model>/1/model.json. Keys use underscores, and must exist in the container's vLLM (`pip show vllm`).",
  },
  {
    id: 'model-architecture-unsupported',
    title: 'The container is older than the model',
    severity: 'error',
    pattern:
      /Model architectures \[[^\]\n]{0,200}\] (?:are not supported|failed to be inspected)|Transformers does not recognize this architecture|`?rope_scaling`? must be a dictionary with/,
    sample: "ValueError: Model architectures ['Qwen3ForCausalLM'] are not supported for now.",
    cause:
      'The vLLM or transformers in this container does not know the model, which is likely newer than they are.',
    fix: "Use a Triton image that was released after the model's support was added.",
  },
  {
    id: 'gpu-unsupported',
    title: 'The GPU is too old for this datatype or build',
    severity: 'error',
    pattern:
      /only supported on GPUs with compute capability|is not supported for the current GPU|no kernel image is available for execution/,
    sample:
      'ValueError: Bfloat16 is only supported on GPUs with compute capability of at least 8.0.',
    cause: "The datatype, the quantization or the container's kernels need another GPU generation.",
    fix: 'For bfloat16, set `"dtype": "half"` in model.json. Otherwise choose a quantization and an image that support this GPU.',
  },
  {
    id: 'world-size-mismatch',
    variant: 'vllm',
    title: 'tensor_parallel_size does not fit the GPUs or the model',
    severity: 'error',
    pattern:
      /number of required GPUs exceeds the total number|must be divisible by tensor parallel size|World size \(\d+\) is larger than the number of available GPUs|KIND_GPU is currently for single-GPU models/,
    sample:
      'ValueError: The number of required GPUs exceeds the total number of available GPUs in the placement group.',
    cause:
      "`tensor_parallel_size` needs more GPUs than this instance sees, or does not divide the model's attention heads.",
    fix: 'Set `tensor_parallel_size` in model.json to a divisor of the heads that is at most the visible GPUs, and use `instance_group [ { count: 1 kind: KIND_MODEL } ]`.',
  },
] as const satisfies readonly Rule[];
