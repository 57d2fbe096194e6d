export type Severity = 'error' | 'warning' | 'info';

export interface Evidence {
  readonly text: string;
  readonly file?: string;
  readonly line?: number;
}

/** One cause of trouble in a deployment, with its fix. */
export interface Finding {
  /** Stable and public. */
  readonly id: string;
  readonly severity: Severity;
  readonly models: readonly string[];
  readonly evidence: readonly Evidence[];
  readonly cause: string;
  readonly fix: string;
}
