/** A fault in the flags, variables or file. Its message says where, and never holds a secret. */
export class ConfigError extends Error {
  override readonly name = 'ConfigError';
}

/** Rejects one value. Whoever makes a `Refuse` knows where that value came from. */
export type Refuse = (problem: string) => never;
