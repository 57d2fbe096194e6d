import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';

import { scratchFolder } from '../../testbed/scratch.js';
import { installTriton } from '../../testbed/triton/install.js';
import { startTriton, whyTritonCannotRun } from '../../testbed/triton/launch.js';

const obstacle = process.env.CI ? undefined : whyTritonCannotRun('24.10');
if (obstacle) console.warn(`Skipping the launcher's tests. ${obstacle}`);

describe.skipIf(obstacle)('a Triton with a broken model', () => {
  let folder: ReturnType<typeof scratchFolder>;
  beforeAll(async () => {
    folder = scratchFolder();
    mkdirSync(join(folder.path, 'broken', '1'), { recursive: true });
    writeFileSync(join(folder.path, 'broken', 'config.pbtxt'), 'max_batch_size: ${unfilled}');
    await installTriton('24.10');
  });
  afterAll(() => folder.remove());

  test('fails to start, with its log', async () => {
    await expect(startTriton({ release: '24.10', repository: folder.path })).rejects.toThrow(
      /Triton ended \(status 1\) before it served:[^]*Expected integer, got: \$/,
    );
  });

  test('serves when told to go on, and reports how it ended', async () => {
    const args = ['--exit-on-error=false'];
    const triton = await startTriton({ release: '24.10', repository: folder.path, args });
    onTestFinished(triton.stop);
    const metadata = await fetch(`http://127.0.0.1:${triton.httpPort}/v2`);
    expect(await metadata.json()).toMatchObject({ version: '2.51.0' });
    expect(triton.alive()).toBe(true);

    triton.kill();
    expect(await triton.exited).toEqual({ code: null, signal: 'SIGKILL' });
    expect(triton.alive()).toBe(false);
  });
});
