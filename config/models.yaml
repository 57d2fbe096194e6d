# Public names for models on two Tritons:
#   breakwater serve --config config/models.yaml
# With `models`, only these names are served. docs/configuration.md lists every key.

# What is set at the top level holds for each model that does not set it.
defaults:
  temperature: 0.7

models:
  qwen:
    # Two replicas of the same weights.
    triton: [gpu-1:8001, gpu-2:8001]
    # The inner model takes token ids, so a broken answer can continue on the other replica.
    model: tensorrt_llm
    continue_on_failure: true
    # A hub id, or a folder relative to this file.
    tokenizer: Qwen/Qwen2.5-7B-Instruct
    context_length: 32768

  mistral:
    triton: gpu-3:8001
    model: ensemble
    tokenizer: mistralai/Mistral-7B-Instruct-v0.3
    defaults:
      max_tokens: 1024
