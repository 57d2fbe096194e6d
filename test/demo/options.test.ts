import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { promisify } from 'node:util';

import { expect, onTestFinished, test } from 'vitest';

import { GRANITE, SMOLLM2 } from '../../demo/catalog.js';
import { parseOptions } from '../../demo/options.js';

test('by default SmolLM2 is served on 8080, with Triton on any loopback port', () => {
  expect(parseOptions([])).toMatchObject({
    chatModel: SMOLLM2,
    port: 8080,
    tritonHost: '127.0.0.1',
    tritonPort: 0,
  });
});

test('Triton alone takes its usual port', () => {
  expect(parseOptions(['--triton-only']).tritonPort).toBe(8001);
});

test.each(['ibm-granite/granite-4.0-350m', 'IBM-Granite/Granite-4.0-350M', 'granite-4.0-350m'])(
  '--model %s is Granite',
  (name) => {
    expect(parseOptions(['--model', name]).chatModel).toBe(GRANITE);
  },
);

test.each([
  [['--model', 'gpt2'], /--model must be .*SmolLM2.* or .*granite.*"gpt2"/],
  [['--port', '80a'], /--port must be a number/],
  [['--triton-port', '65536'], /--triton-port must be a number/],
  [['--triton-only', '--port', '9000'], /Use --triton-port/],
  [['--embedding'], /Unknown option '--embedding'/],
])('%j is refused', (args, message) => {
  expect(() => parseOptions(args)).toThrow(message);
});

test('a busy port ends the demo before it starts anything', async () => {
  const occupant = createServer().listen(0, '127.0.0.1');
  onTestFinished(() => void occupant.close());
  await once(occupant, 'listening');
  const { port } = occupant.address() as AddressInfo;

  await expect(
    promisify(execFile)(process.execPath, ['demo/start.mjs', '--port', `${port}`]),
  ).rejects.toMatchObject({
    code: 1,
    stderr: `Port ${port} is in use. Choose another: npm run demo -- --port PORT\n`,
  });
});
