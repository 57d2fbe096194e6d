import type { Finding } from '../../core/finding.js';
import { RULES } from '../../diagnosis/rules.js';

const CATCH_ALLS = RULES.filter(({ catchAll }) => catchAll).map(({ id }) => id);

/** One finding for each cause, however many models and replicas show it. */
export function merged(findings: readonly Finding[]): Finding[] {
  const byCause = new Map<string, Finding>();
  for (const finding of findings) {
    const { id, severity, cause, evidence } = finding;
    const key = JSON.stringify([id, severity, cause, CATCH_ALLS.includes(id) && evidence]);
    const first = byCause.get(key) ?? finding;
    byCause.set(key, {
      ...first,
      models: [...new Set([...first.models, ...finding.models])],
      evidence: [...new Map([...first.evidence, ...evidence].map((it) => [it.text, it])).values()],
    });
  }
  return [...byCause.values()];
}
