import { join } from 'node:path';
import { messageOf } from '../../core/errors.js';
import type { RuleName } from '../../diagnosis/rules.js';
import { type Release, tensorRtLlmIn } from '../release.js';
import { type EngineConfig, engineConfigOf } from './engine-config.js';
import { locate, namesIn, readSmallFile } from './files.js';
import type { ModelFolder } from './model-folder.js';
import type { Problem } from './problem.js';

const V1 = ['V1', 'v1'];
const INFLIGHT = ['inflight_batching', 'inflight_fused_batching'];
/** By this release every model was built with `trtllm-build`. */
const BUILD_PY_GONE: Release = '24.07';

/** A problem at the first line of the engine's config.json that has `key`. */
type Reporter = (rule: RuleName, text: string, key?: string) => Problem;

/** The model that runs a TensorRT-LLM engine, against that engine and the container. */
export function checkEngine(model: ModelFolder, release: Release | undefined): Problem[] {
  return model.runsEngine ? [...checkBatching(model), ...checkEngineFolder(model, release)] : [];
}

function checkBatching(model: ModelFolder): Problem[] {
  const problems: Problem[] = [];
  const type = model.filledParameter('gpt_model_type');
  if (type && !INFLIGHT.includes(type.value)) {
    const rule = V1.includes(type.value) ? 'v1-batching' : 'invalid-batching-strategy';
    problems.push(model.problem(rule, `gpt_model_type: ${type.value}`, type.line));
  }
  if (model.decoupled === false) {
    const line = model.lineOf('model_transaction_policy', 'decoupled');
    problems.push(model.problem('not-decoupled', 'decoupled is not true.', line));
  }
  return problems;
}

function checkEngineFolder(model: ModelFolder, release: Release | undefined): Problem[] {
  const path = model.filledParameter('gpt_model_path');
  if (!path || (!path.value && model.filledParameter('encoder_model_path')?.value)) return [];
  const missing = (text: string, rule: RuleName = 'engine-files-missing'): Problem =>
    model.problem(rule, `gpt_model_path: '${path.value}' ${text}`, path.line);
  const place = locate(path.value, model.repository);
  if (place === 'missing') return [missing('is not a folder.')];
  if (place === 'elsewhere') return [missing('is not a folder.', 'engine-files-missing/elsewhere')];
  const names = namesIn(place.folder);
  if (!names.includes('config.json')) return [missing('has no config.json.')];

  const file = join(place.folder, 'config.json');
  const source = readSmallFile(file)
    .toString()
    .replace(/^\uFEFF/, '');
  const report: Reporter = (rule, text, key) => {
    const index = key === undefined ? -1 : source.indexOf(`"${key}"`);
    const line = index < 0 ? undefined : source.slice(0, index).split('\n').length;
    return { rule, model: model.name, text, file, line };
  };
  let engine: EngineConfig | undefined;
  try {
    engine = engineConfigOf(JSON.parse(source));
  } catch (error) {
    return [report('engine-config-mismatch', messageOf(error))];
  }
  if (!engine) {
    return [
      report('engine-config-mismatch', 'It has no build_config, so it is not from an engine.'),
    ];
  }
  const ranks = names.filter((name) => name.endsWith('.engine')).length;
  return [
    ...(ranks < engine.worldSize
      ? [missing(`has ${ranks} .engine files for a world size of ${engine.worldSize}.`)]
      : []),
    ...checkAgainstModel(engine, model, report),
    ...(release ? checkAgainstRelease(engine, release, batchesInFlight(model), report) : []),
  ];
}

function batchesInFlight(model: ModelFolder): boolean {
  return INFLIGHT.includes(model.parameter('gpt_model_type')?.value ?? '');
}

function checkAgainstModel(engine: EngineConfig, model: ModelFolder, report: Reporter): Problem[] {
  const problems = (batchesInFlight(model) ? engine.lacksForInflight : []).map((option) =>
    report('inflight-batching-unsupported', `${option} is off.`, option),
  );
  if (engine.maxBatchSize !== undefined && engine.maxBatchSize < model.maxBatchSize) {
    const text = `max_batch_size is ${engine.maxBatchSize} here, and ${model.maxBatchSize} in config.pbtxt.`;
    problems.push(report('engine-batch-limit', text, 'max_batch_size'));
  }
  return problems;
}

function checkAgainstRelease(
  { format, version, dtype }: EngineConfig,
  release: Release,
  inFlight: boolean,
  report: Reporter,
): Problem[] {
  const runtime = tensorRtLlmIn(release);
  if (runtime === undefined) {
    return [report('not-checked', `The TensorRT-LLM version of Triton ${release} is not known.`)];
  }
  const built = version?.split('.', 2).join('.');
  const against = `and Triton ${release} has TensorRT-LLM ${runtime}.`;
  if (format === 'trtllm-build' && release < '24.02' && built !== runtime) {
    return [
      report('engine-config-mismatch', `It is from trtllm-build, ${against}`, 'build_config'),
    ];
  }
  if (built === undefined ? format === 'build.py' && release >= BUILD_PY_GONE : built !== runtime) {
    const text = `It was built by ${version ?? 'the build.py of an early version'}, ${against}`;
    return [report('engine-version-mismatch', text, version ? 'version' : 'builder_config')];
  }
  if (release === '23.10' && dtype === 'bfloat16') {
    return [report('bfloat16-unsupported', `The engine is bfloat16, ${against}`, 'bfloat16')];
  }
  return release === '23.12' && inFlight
    ? [report('engine-runtime-mismatch/image', 'It is to run in-flight batching on Triton 23.12.')]
    : [];
}
