import { execFile } from 'node:child_process';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('../../../', import.meta.url));

/** Resolves to stdout, or rejects with all that the program printed. */
export function run(
  program: string,
  args: readonly string[],
  options: { cwd?: string; env?: Record<string, string | undefined>; input?: string } = {},
): Promise<string> {
  const { cwd = ROOT, env, input } = options;
  const settings = { cwd, env: { ...process.env, ...env }, maxBuffer: 2 ** 26, timeout: 480_000 };
  return new Promise((resolve, reject) => {
    const child = execFile(program, args, settings, (error, stdout) => {
      if (!error) return resolve(stdout);
      const hint = error.code === 'ENOENT' ? 'Install it with .ci/install-tools.' : stdout;
      reject(new Error(`${error.message}\n${hint}`));
    });
    // A program that fails early closes its input, and the failure is reported above.
    child.stdin?.on('error', () => undefined).end(input);
  });
}
