import type { Evidence, Finding } from '../../core/finding.js';
import { findingOf } from '../../diagnosis/finding-of.js';
import type { RuleName } from '../../diagnosis/rules.js';

const MAX_EVIDENCE = 40;

/** One place in a repository where a rule applies. */
export interface Problem extends Evidence {
  readonly rule: RuleName;
  readonly model: string;
}

/** One finding for each rule. `dependentsOf` names the models that fail along with a model. */
export function findingsFrom(
  problems: readonly Problem[],
  dependentsOf: (model: string) => readonly string[],
): Finding[] {
  return [...new Set(problems.map(({ rule }) => rule))].map((rule) => {
    const own = problems.filter((problem) => problem.rule === rule);
    const models = [...new Set(own.map(({ model }) => model))];
    const evidence: Evidence[] = own
      .slice(0, MAX_EVIDENCE)
      .map(({ text, file, line }) => ({ text, file, line }));
    if (own.length > MAX_EVIDENCE) evidence.push({ text: `${own.length - MAX_EVIDENCE} more.` });
    const finding = findingOf(rule, { models, evidence });
    if (finding.severity !== 'error') return finding;
    return { ...finding, models: [...new Set([...models, ...models.flatMap(dependentsOf)])] };
  });
}
