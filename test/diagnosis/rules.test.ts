import { describe, expect, it } from 'vitest';
import { diagnoseMessage } from '../../src/diagnosis/diagnose.js';
import { matchRule } from '../../src/diagnosis/match.js';
import { RULES } from '../../src/diagnosis/rules.js';
import { findingsIn, FORMS } from '../doctor/log-forms.js';

const named = RULES.map(
  (rule) => [[rule.id, rule.variant].filter(Boolean).join('/'), rule] as const,
);

it('gives every rule a name and a title of its own', () => {
  expect(new Set(named.map(([name]) => name)).size).toBe(RULES.length);
  expect(new Set(RULES.map(({ title }) => title)).size).toBe(RULES.length);
});

describe.each(named.filter(([, { pattern }]) => pattern))('%s', (_, rule) => {
  const { id, cause, sample, severity } = rule;

  it('is the first rule to know its sample, also in an error from an ensemble', () => {
    expect(matchRule(sample)?.rule).toBe(rule);
    const error = `in ensemble 'ensemble', Encountered error for requestId 7: ${sample}`;
    expect(diagnoseMessage(error, 'llama')).toMatchObject({ id, cause, models: ['llama'] });
  });

  it('is found once in a log of any form, and in the bare text', async () => {
    const isLoggedBare = severity === 'info' || id === 'server-crash';
    const log = [
      'I0304 05:06:07.000001 9 model_lifecycle.cc:461] loading: llama:1',
      isLoggedBare ? sample : `E0304 05:06:07.000002 9 backend_model.cc:634] ${sample}`,
      'I0304 05:06:07.000003 9 server.cc:293] Waiting for in-flight requests to complete.',
    ].join('\n');
    for (const [form, write] of Object.entries(FORMS)) {
      expect(await findingsIn(write(log)), form).toMatchObject([{ id, cause, severity }]);
    }
    expect(await findingsIn(sample)).toMatchObject([{ id, cause }]);
  });
});
