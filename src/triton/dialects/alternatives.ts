import type { Feature } from '../../core/backend.js';

const ENGINE = "TensorRT-LLM's engine model";
const ONLY: Partial<Record<Feature, string>> = {
  logit_bias: ENGINE,
  top_logprobs: 'vLLM',
  images: 'vLLM',
};

/** The way out for a kind of model that can never have a feature. */
export function alternativeFor(feature: Feature): string {
  return `Serve the model with ${ONLY[feature] ?? `${ENGINE} or vLLM`}.`;
}
