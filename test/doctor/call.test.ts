import { expect, it } from 'vitest';
import { findingOf } from '../../src/diagnosis/finding-of.js';
import { parseCall } from '../../src/doctor/call.js';
import { jsonReport, textReport } from '../../src/doctor/report.js';

it.each([
  ['', 'Give --log, --model-repository or --triton.'],
  ['triton.log', "'triton.log' has no option before it"],
  ['--log', '--log needs a value.'],
  ['--log --json', '--log needs a value.'],
  ['--logs x', 'Did you mean --log?'],
  ['--log a --log b', 'more than once'],
  ['--log a --triton b', '--triton does not go with --log'],
  ['--triton a --triton-release 24.10', '--triton-release does not go with --triton'],
  ['--model-repository a --no-generate', '--no-generate does not go with'],
  ['--model-repository a --triton-release new', "such as 24.10, not 'new'"],
  ['--log a --json=no', '--json takes no value.'],
])('refuses `doctor %s`', (line, message) => {
  expect(() => parseCall(line.split(' ').filter(Boolean))).toThrow(message);
});

it("hands a live examination the gateway's own options", () => {
  expect(parseCall('--triton a --triton=b --tokenizer t --no-generate --json'.split(' '))).toEqual({
    json: true,
    examination: {
      kind: 'triton',
      settingArgs: ['--triton=a,b', '--tokenizer=t'],
      generates: false,
    },
  });
});

it("prints a log's control characters as text", () => {
  const text = 'a\x1b[2Jb\u202Ec\x9Bd';
  const findings = [findingOf('unknown-error', { models: [], evidence: [{ text, line: 3 }] })];
  expect(textReport(findings)).toContain('line 3: a\\u001b[2Jb\\u202ec\\u009bd');
  expect(jsonReport(findings)).toMatch(/^[\n -~]+$/);
  expect(JSON.parse(jsonReport(findings))).toEqual({ findings });
});
