import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { render } from '../../scripts/docs/troubleshooting.js';
import {
  diagnoseLoadFailure,
  diagnoseMessage,
  summarizeError,
} from '../../src/diagnosis/diagnose.js';
import { findingOf } from '../../src/diagnosis/finding-of.js';
import { RULES } from '../../src/diagnosis/rules.js';

it.each([
  [
    "in ensemble 'e', Encountered error for requestId 7: Encountered an error in forward function: [TensorRT-LLM][ERROR] Assertion failed: a == b (/src/runtime/x.cpp:12)\n1 0x7f0000000001 /opt/lib.so(+0x1)",
    'Assertion failed: a == b',
  ],
  [
    'Assertion failed: a 1 0x7f0000000001 /opt/lib.so(+0x1) 2 0x7f0000000002',
    'Assertion failed: a',
  ],
  [
    'Traceback (most recent call last):\n  File "/models/bls/1/model.py", line 9, in execute\n    run()\nValueError: no room',
    'ValueError: no room',
  ],
  ['Internal: KeyError: 3\n\nAt:\n  /models/m/1/model.py(4): execute', 'KeyError: 3'],
  ["cannot open '/srv/models/a.bin' and/or C:\\models\\b", "cannot open '…' and/or …"],
  ['\r\n', 'The backend gave no reason.'],
])('summarizes %j without stack or paths', (message, summary) => {
  expect(summarizeError(message)).toBe(summary);
});

it('finds a cause at the end of a huge message, and keeps its summary short', () => {
  const message = `${'noise '.repeat(500_000)}\nCUDA out of memory`;
  expect(diagnoseMessage(message, 'm')?.id).toBe('out-of-memory');
  expect(summarizeError(message).length).toBe(240);
});

it('leaves an unknown request error unnamed, and reports an unknown load failure in its words', () => {
  expect(diagnoseMessage('The moon is full.', 'm')).toBeUndefined();
  expect(diagnoseLoadFailure('The moon is full.', 'm')).toMatchObject({
    id: 'model-load-failed',
    evidence: [{ text: 'The moon is full.' }],
  });
});

it("puts a model's name in a command only when the name is plain", () => {
  const fix = (model: string) =>
    findingOf('model-version-missing', { models: [model], evidence: [] }).fix;
  expect(fix('llama-3.1')).toContain('`mkdir llama-3.1/1`');
  expect(fix('my model (old)')).toContain('`mkdir MODEL/1`');
});

it('has a troubleshooting page that is current, with the words of every rule', () => {
  const page = readFileSync('docs/troubleshooting.md', 'utf8');
  expect(page).toBe(render());
  for (const { sample, id } of RULES) {
    expect(page).toContain(sample);
    expect(page).toContain(`\`${id}\``);
  }
});
