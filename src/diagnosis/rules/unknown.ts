import type { Rule } from '../rule.js';

/** What is reported when no other rule knows a failure. */
export const UNKNOWN_RULES = [
  {
    id: 'model-load-failed',
    title: 'A model failed to load for another reason',
    severity: 'error',
    sample: "failed to load 'my_model' version 1: Internal: ZeroDivisionError: division by zero",
    cause: 'The model failed to load, for a reason that no rule knows. The evidence has its words.',
    fix: 'Start Triton with `--log-verbose=1`, and read the lines before the first `failed to load`.',
  },
] as const satisfies readonly Rule[];
