import type { Deployment } from '../deployment.js';
import { alternativeFor } from './alternatives.js';
import type { Dialect } from './dialect.js';
import { isSetting, SamplingInputs } from './sampling-inputs.js';
import { CumulativeText } from './text-deltas.js';
import { TextOutputs } from './text-outputs.js';
import { stopTargetOf } from './trtllm-engine.js';

/** TensorRT-LLM's LLM API model, which answers with all its text so far. */
export function llmApiDialect({ model, engine }: Deployment): Dialect {
  const sampling = new SamplingInputs(model);
  const outputs = new TextOutputs(model, { counts: false });
  const stopTarget = stopTargetOf(engine);
  const excludesPrompt = model.inputs.has('sampling_param_exclude_input_from_output');

  return {
    traits: {
      dialect: 'trtllm-llmapi',
      input: 'text',
      streams: model.decoupled,
      respondsPerToken: true,
      countsTokens: false,
      decodesTokensAlone: false,
      addsSpecialTokens: true,
    },
    stopTarget,
    // The release that added the stop request also began to abort on a cancel.
    honoursCancel: stopTarget === model,
    lacks(feature) {
      const remedy = alternativeFor(feature);
      if (isSetting(feature)) return sampling.lacks(feature, remedy);
      return feature === 'special_tokens'
        ? `the LLM API model drops the special tokens that mark a call. ${remedy}`
        : `the LLM API model has no input for it. ${remedy}`;
    },
    generation(request) {
      const inputs = sampling.named(sampling.trtllmValuesOf(request));
      inputs.text_input = request.prompt;
      // A request that does not stream gets no final response once it is stopped.
      inputs.streaming = model.decoupled;
      inputs.sampling_param_exclude_input_from_output = true;
      // `sampling_param_stop` stays unset: the model hands it to its tokenizer as bytes, not text.
      const echo = excludesPrompt || model.decoupled ? undefined : request;
      return outputs.exchange(inputs, new CumulativeText([]), echo);
    },
  };
}
