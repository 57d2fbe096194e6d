import type { Finding } from '../core/finding.js';
import { findingOf } from '../diagnosis/finding-of.js';
import type { Deployment } from './deployment.js';
import type { Traits } from './dialects/dialect.js';
import { forwardsTemperature } from './dialects/trtllm-bls.js';
import { usesV1Batching } from './dialects/trtllm-engine.js';
import { isUnfilled } from './signature.js';

const MAX_EVIDENCE = 8;

/** What a model's configuration shows to be harmful, before any request is sent. */
export function warningsOf(deployment: Deployment, traits: Traits): Finding[] {
  const { model, engine, engineName, preprocessing, postprocessing } = deployment;
  const warnings: Finding[] = [];
  const warn = (id: Parameters<typeof findingOf>[0], ...texts: string[]): void => {
    const evidence = texts.slice(0, MAX_EVIDENCE).map((text) => ({ text }));
    warnings.push(findingOf(id, { models: [model.name], evidence }));
  };

  if (traits.input && !model.decoupled) {
    warn('not-decoupled', `'${model.name}' has no decoupled transaction policy`);
  }
  if (usesV1Batching(engine)) warn('v1-batching', `'${engineName}' has gpt_model_type V1`);
  if (traits.streams && traits.decodesTokensAlone) {
    const decoder = postprocessing?.name ?? model.name;
    warn('lossy-postprocessing', `'${decoder}' decodes each response of '${engineName}' alone`);
  }
  if (traits.dialect === 'trtllm-ensemble' && traits.streams && postprocessing) {
    const { name, instances } = postprocessing;
    if (instances > 1) warn('postprocessing-out-of-order', `'${name}' has ${instances} instances`);
  }
  if (traits.dialect === 'trtllm-bls') {
    if (model.instances === 1) warn('bls-single-instance', `'${model.name}' has one instance`);
    if (!forwardsTemperature(model)) {
      warn('bls-ignores-temperature', `'${model.name}' has the inputs of a release before 0.13`);
    }
  }

  const parts = traits.input === 'tokens' ? [] : [preprocessing, engine, postprocessing];
  const unfilled = [...new Set([model, ...parts])].flatMap((part) =>
    [...(part?.parameters ?? [])]
      .filter(([, value]) => isUnfilled(value))
      .map(([key, value]) => `'${part?.name ?? ''}' has ${key}: ${value}`),
  );
  if (unfilled.length > 0) warn('unfilled-template', ...unfilled.sort());
  return warnings;
}
