import type { BackendModel } from './backend.js';
import type { Finding } from './finding.js';

/** One Triton process. The object lasts as long as its address does, across restarts. */
export interface Replica {
  readonly address: string;
  /** False until the first discovery succeeds, and whenever Triton cannot take new work. */
  readonly up: boolean;
  /** Why it is not up, for the operator. */
  readonly problem?: string;
  /** Such as `2.39.0`. */
  readonly version?: string;
  /** The ready models that can generate or embed. Kept, as last seen, while it is not up. */
  readonly models: ReadonlyMap<string, BackendModel>;
  /** Models that are loading, failed to load, or depend on one that did. Not the unloaded ones. */
  readonly unavailable: ReadonlyMap<string, Finding | 'loading'>;
}

/** Follows the replicas behind a fixed set of `HOST:PORT` targets. */
export interface Fleet {
  /** True once each replica has been asked once, whether or not it answered. */
  readonly discovered: boolean;
  /** One address is one `Replica`, also when several targets lead to it. */
  replicasOf(target: string): readonly Replica[];
  /** Called after any change to `discovered`, to the replicas or to their fields. */
  onChange(listener: () => void): void;
}
