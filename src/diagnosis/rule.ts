import type { Severity } from '../core/finding.js';

/**
 * One known fault. Rules may share an id, where the text tells causes of one kind apart: the
 * narrow ones come first, and the last is the general one.
 */
export interface Rule {
  /** Stable and public. */
  readonly id: string;
  readonly title: string;
  readonly severity: Severity;
  /**
   * Its words in a log or an error, on one line. Keep every repetition bounded, because logs are
   * huge. Absent for a fault that is found by inspection.
   */
  readonly pattern?: RegExp;
  /** What people see. The manual prints it, and a test checks that it finds this rule. */
  readonly sample: string;
  /** It often follows from another error, and is folded into that one when there is one. */
  readonly followsOthers?: boolean;
  readonly cause: string;
  /** `<model>` stands for the first model affected, `<engine>` for the model that it runs. */
  readonly fix: string;
}
