/** What an engine's config.json says, in either of its two formats. */
export interface EngineConfig {
  /** `build.py` wrote `builder_config`; `trtllm-build` writes `build_config`. */
  readonly format: 'build.py' | 'trtllm-build';
  readonly version?: string;
  readonly dtype?: string;
  readonly worldSize: number;
  readonly maxBatchSize?: number;
  /** The options that in-flight batching needs and that are switched off. */
  readonly lacksForInflight: readonly string[];
}

const INFLIGHT_OPTIONS = ['gpt_attention_plugin', 'remove_input_padding', 'paged_kv_cache'];

/** Undefined for other JSON, such as the config.json of a checkpoint or a Hugging Face model. */
export function engineConfigOf(json: unknown): EngineConfig | undefined {
  const builder = at(json, 'builder_config');
  const build = at(json, 'build_config');
  if (!builder && !build) return undefined;
  const plugins = at(builder ? json : build, 'plugin_config');
  // Models without attention keep a paged state in place of a KV cache.
  const isRecurrent =
    at(plugins, 'paged_state') === true && Boolean(at(plugins, 'mamba_conv1d_plugin'));
  const isPaged = /^paged$/i.test(text(at(build, 'kv_cache_type')) ?? '');
  const isOff = (option: string): boolean =>
    [false, null].includes(at(plugins, option) as never) &&
    !(option === 'paged_kv_cache' && isPaged);
  return {
    format: builder ? 'build.py' : 'trtllm-build',
    version: text(at(json, 'version')),
    dtype: text(at(builder, 'precision') ?? at(json, 'pretrained_config', 'dtype')),
    worldSize:
      count(at(json, 'pretrained_config', 'mapping', 'world_size')) ??
      (count(at(builder, 'tensor_parallel')) ?? 1) * (count(at(builder, 'pipeline_parallel')) ?? 1),
    maxBatchSize: count(at(builder ?? build, 'max_batch_size')),
    lacksForInflight: isRecurrent ? [] : INFLIGHT_OPTIONS.filter(isOff),
  };
}

function at(json: unknown, ...path: string[]): unknown {
  return path.reduce(
    (value, key) => (value as Record<string, unknown> | null | undefined)?.[key],
    json,
  );
}

function text(value: unknown): string | undefined {
  return typeof value === 'string' ? value : undefined;
}

function count(value: unknown): number | undefined {
  return typeof value === 'number' ? value : undefined;
}
