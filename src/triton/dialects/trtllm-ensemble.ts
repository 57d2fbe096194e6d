import type { Deployment } from '../deployment.js';
import type { Dialect } from './dialect.js';
import { mayBeFirstRelease, stopTargetOf } from './trtllm-engine.js';
import { trtllmText } from './trtllm-text.js';

/** An ensemble from text to text: TensorRT-LLM's, or one of its shape around another engine. */
export function ensembleDialect(deployment: Deployment): Dialect {
  const { engine } = deployment;
  const text = trtllmText(deployment, false);
  const wrapsTokens = engine?.outputs.has('output_ids') ?? false;
  return {
    ...text,
    traits: {
      ...text.traits,
      dialect: 'trtllm-ensemble',
      respondsPerToken: wrapsTokens,
      decodesTokensAlone: wrapsTokens,
    },
    // Triton gives each step the ensemble's request id, so a stop sent to the engine finds it.
    stopTarget: stopTargetOf(engine),
    mayBeFirstRelease: mayBeFirstRelease(engine),
    // A cancel marks only the steps that have not started.
    honoursCancel: false,
  };
}
