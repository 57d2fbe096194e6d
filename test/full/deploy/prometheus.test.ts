import { describe, expect, it } from 'vitest';
import { GatewayError } from '../../../src/core/errors.js';
import { abandoned, observe, report, start } from '../../telemetry/samples.js';
import { run } from './programs.js';

describe('promtool', () => {
  it('accepts the metrics, also for a model with an awkward name', async () => {
    const { settle, metrics } = await observe();
    const awkward = start({}, { model: 'a "b"\\\n} 1\n<é>' });
    settle(abandoned(), awkward);
    settle(report({ error: new GatewayError('backend_error', 'Failed.') }), awkward);
    const { text } = await metrics();
    await expect(run('promtool', ['check', 'metrics'], { input: text })).resolves.toBe('');
    await expect(
      run('promtool', ['check', 'metrics'], { input: `${text}a b\n` }),
    ).rejects.toThrow();
  });

  it('accepts the alert rules, and sees each fire only when it should', async () => {
    expect(await run('promtool', ['check', 'rules', 'deploy/alerts.yaml'])).toContain('SUCCESS');
    const cases = 'test/full/deploy/alerts.promtool.yaml';
    expect(await run('promtool', ['test', 'rules', cases])).toContain('SUCCESS');
  });
});
