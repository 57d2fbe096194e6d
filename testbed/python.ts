import { spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { join } from 'node:path';

import { cachedFolder } from './cache.js';

const INSTALL_TIMEOUT_MS = 15 * 60_000;

/**
 * The interpreter of a cached virtual environment that holds `packages` (pip requirements), such as
 * `await pythonWith(['openai'])`. Run a package's command as `python -m NAME`: the environment is
 * moved after it is built, which the scripts in its `bin` do not survive.
 */
export async function pythonWith(packages: readonly string[], base = 'python3'): Promise<string> {
  const recipe = JSON.stringify([base, packages.toSorted()]);
  const key = createHash('sha256').update(recipe).digest('hex').slice(0, 16);
  const environment = await cachedFolder(join('python', key), async (folder) => {
    console.error(`Installing ${packages.join(' ')} for Python…`);
    await runPython(base, ['-m', 'venv', folder]);
    await runPip(join(folder, 'bin', 'python'), ['install', '--no-compile', ...packages]);
  });
  return join(environment, 'bin', 'python');
}

/** Runs pip, which honours the user's index, proxy and certificate settings. */
export function runPip(python: string, args: readonly string[]): Promise<void> {
  const quietUnlessWatched = process.stderr.isTTY ? [] : ['--quiet'];
  const common = ['--disable-pip-version-check', '--no-input', ...quietUnlessWatched];
  return runPython(python, ['-m', 'pip', ...common, ...args]);
}

export async function runPython(python: string, args: readonly string[]): Promise<void> {
  const child = spawn(python, args, { stdio: ['ignore', 2, 2], timeout: INSTALL_TIMEOUT_MS });
  const abandon = (): void => void child.kill('SIGKILL');
  process.prependListener('exit', abandon);
  const [code] = await once(child, 'exit').finally(() => process.off('exit', abandon));
  if (code !== 0) throw new Error(`\`${python} ${args.join(' ')}\` failed; its output is above.`);
}
