import { parameterOf, type Signature } from './signature.js';

/** A model, with the models that it runs and the Triton under it. */
export interface Deployment {
  readonly model: Signature;
  /** Every model that it runs, loaded or not. */
  readonly dependencies: readonly string[];
  readonly engineName: string;
  /** The model that generates. For one that runs no others, the model itself. */
  readonly engine?: Signature;
  readonly preprocessing?: Signature;
  readonly postprocessing?: Signature;
  readonly serverVersion?: string;
}

type Signatures = ReadonlyMap<string, Signature>;

export function deploymentOf(
  model: Signature,
  loaded: Signatures,
  serverVersion?: string,
): Deployment {
  if (model.steps.length > 0) return { ...ensembleParts(model, loaded), model, serverVersion };
  if (isBls(model)) return { ...blsParts(model, loaded), model, serverVersion };
  // The inner model has no tokenizer of its own, but an ensemble over it names one.
  const ensemble = [...loaded.values()]
    .filter(({ steps }) => takesTokens(model) && steps.includes(model.name))
    .sort((a, b) => a.name.localeCompare(b.name))[0];
  const preprocessing = ensemble && ensembleParts(ensemble, loaded).preprocessing;
  const engineName = model.name;
  return { model, dependencies: [], engineName, engine: model, preprocessing, serverVersion };
}

function ensembleParts(ensemble: Signature, loaded: Signatures): Omit<Deployment, 'model'> {
  const names = new Set(ensemble.steps);
  // A Set's iteration reaches what is added to it, which flattens nested ensembles.
  for (const name of names) loaded.get(name)?.steps.forEach((step) => names.add(step));
  const parts = [...names]
    .flatMap((name) => loaded.get(name) ?? [])
    .filter(({ steps }) => steps.length === 0);
  const engine = parts.find(takesTokens) ?? parts.find(({ decoupled }) => decoupled);
  const others = parts.filter((part) => part !== engine);
  return {
    dependencies: [...names],
    engineName: (engine ?? ensemble).name,
    engine,
    preprocessing: others.find(({ inputs }) => hasText(inputs)),
    postprocessing: others.findLast(({ inputs, outputs }) => hasText(outputs) && !hasText(inputs)),
  };
}

/** BLS names only its engine in its configuration. The other two names are in its code. */
function blsParts(bls: Signature, loaded: Signatures): Omit<Deployment, 'model'> {
  const engineName = parameterOf(bls, 'tensorrt_llm_model_name') ?? 'tensorrt_llm';
  return {
    dependencies: [engineName, 'preprocessing', 'postprocessing'],
    engineName,
    engine: loaded.get(engineName),
    preprocessing: loaded.get('preprocessing'),
    postprocessing: loaded.get('postprocessing'),
  };
}

function hasText(tensors: Signature['inputs']): boolean {
  return [...tensors.values()].some(({ datatype }) => datatype === 'BYTES');
}

export function isBls(model: Signature): boolean {
  return model.parameters.has('accumulate_tokens');
}

/** True for TensorRT-LLM's engine model, usually named `tensorrt_llm`. */
export function takesTokens({ inputs, outputs }: Signature): boolean {
  return inputs.has('input_ids') && inputs.has('request_output_len') && outputs.has('output_ids');
}

/** The 39 of `2.39.0`. Triton's major version has been 2 since 2020. */
export function minorOf(serverVersion: string | undefined): number | undefined {
  const match = /^(\d+)\.(\d+)/.exec(serverVersion ?? '');
  if (!match) return undefined;
  return Number(match[1]) === 2 ? Number(match[2]) : Number(match[1]) > 2 ? Infinity : undefined;
}

/** False when the version is unknown. */
export function isAtLeast(serverVersion: string | undefined, minor: number): boolean {
  return (minorOf(serverVersion) ?? 0) >= minor;
}
