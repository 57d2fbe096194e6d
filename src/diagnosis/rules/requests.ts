import type { Rule } from '../rule.js';

/** Requests that a model refuses. Most come from clients that call Triton directly. */
export const REQUEST_RULES = [
  {
    id: 'prompt-too-long',
    title: "The prompt is longer than the engine's limit",
    severity: 'warning',
    pattern:
      /Prompt length \(\d+\) exceeds maximum (?:input|sequence) length|is longer than the maximum model length/,
    sample: 'Prompt length (2300) exceeds maximum input length (1024).',
    cause:
      "The limit is fixed when the engine is built or started, and Triton's model configuration does not show it.",
    fix: 'Rebuild with a larger `--max_input_len` and `--max_num_tokens` (vLLM: raise `max_model_len`). Set `context_length` in the gateway, so that it refuses such prompts itself.',
  },
  {
    id: 'output-clamped',
    title: 'Answers end early, as if finished',
    severity: 'warning',
    pattern: /[Nn]umber of requested output tokens[^\n]{0,100}exceeds/,
    sample:
      'Prompt length + number of requested output tokens (900 + 512) exceeds maximum sequence length (1024).',
    cause:
      "The prompt and the token limit together pass the engine's sequence length, so it lowers the limit without telling the client.",
    fix: "Set `context_length` in the gateway to the engine's `max_seq_len`, or rebuild with a larger one.",
  },
  {
    id: 'request-shape-mismatch',
    title: 'A request has the wrong shape',
    severity: 'warning',
    pattern:
      /inference request batch-size must be <=|batch size does not match other inputs|unexpected shape for input/,
    sample:
      "unexpected shape for input 'max_tokens' for model 'ensemble'. Expected [-1,1], got [1]",
    cause:
      'The request likely lacks the batch dimension, which config.pbtxt leaves out of `dims` when `max_batch_size` is above 0.',
    fix: 'Send each input with the shape `[1, ...dims]`, so a scalar is `[1, 1]`. The gateway does.',
  },
  {
    id: 'request-tensor-mismatch',
    title: "A request has another release's tensors",
    severity: 'warning',
    pattern:
      /data-type is '\w{1,12}', but|unexpected inference (?:input|output)|expected number of inputs between|expected \d+ inputs but got/,
    sample:
      "inference input 'max_tokens' data-type is 'INT32', but model 'ensemble' expects 'UINT32'",
    cause:
      'Names and types of inputs change between releases, and the caller was written for another one. Only the inner model has a `stop` input.',
    fix: "Build requests from the model's own configuration, as the gateway does. If the caller is a BLS model, take it from the same release as the models that it calls.",
  },
  {
    id: 'unary-call-on-decoupled',
    title: 'A decoupled model refuses a plain call',
    severity: 'warning',
    pattern:
      /(?:doesn't|does not) support models with decoupled transaction policy|generate expects model to produce exactly 1 response/,
    sample: "ModelInfer RPC doesn't support models with decoupled transaction policy",
    cause: 'A decoupled model can give any number of responses, so it answers only on a stream.',
    fix: "Call it through the gateway, gRPC's ModelStreamInfer or HTTP's `generate_stream`.",
  },
  {
    id: 'decoupled-mismatch',
    title: 'A BLS model and its engine disagree on decoupled mode',
    severity: 'error',
    pattern:
      /BLS (?:doesn't|does not) support|is using the decoupled\. The current BLS request call doesn't support/,
    sample:
      "Model tensorrt_llm is using the decoupled. The current BLS request call doesn't support models using the decoupled transaction policy.",
    cause:
      "The engine's model is decoupled and the BLS model that calls it is not, so every request fails.",
    fix: 'Give both the same `model_transaction_policy { decoupled: true }` (`decoupled_mode:True`).',
  },
  {
    id: 'beam-search-streaming',
    title: 'Beam search cannot stream',
    severity: 'warning',
    pattern: /Streaming mode is only supported with beam width of 1/,
    sample: 'Streaming mode is only supported with beam width of 1.',
    cause: 'The request asked for streaming and several beams.',
    fix: "Send `beam_width` 1, or do not stream. For several answers, use the gateway's `n`.",
  },
  {
    id: 'mixed-sampling-fields',
    title: 'An assertion fails under mixed traffic',
    severity: 'error',
    pattern: /hasValues == configValue\.has_value\(\)/,
    sample: 'Assertion failed: hasValues == configValue.has_value()',
    cause:
      'Requests in one batch likely set different sampling inputs, and the failure ends all of them.',
    fix: 'Make every client send the same set of sampling inputs, as the gateway does, or upgrade TensorRT-LLM.',
  },
  {
    id: 'triton-queue-full',
    title: "Triton's queue is full",
    severity: 'warning',
    pattern: /Exceeds maximum queue size|Request timeout expired/,
    sample: 'Exceeds maximum queue size',
    cause: "More requests wait than the model's queue policy allows, or for longer.",
    fix: "Set the gateway's `max_concurrency` to the engine's batch size, so that requests wait in the gateway, or raise `max_queue_size` in config.pbtxt.",
  },
  {
    id: 'unknown-model',
    title: 'Triton does not have the model',
    severity: 'error',
    pattern: /Request for unknown model/,
    sample: "Request for unknown model: 'llama' is not found",
    followsOthers: true,
    cause:
      'The name is not that of a loaded model: it is misspelt, was not loaded, or failed to load.',
    fix: "Run `breakwater doctor --triton HOST:PORT` to list the models and their states. A model's name is its folder's name.",
  },
] as const satisfies readonly Rule[];
