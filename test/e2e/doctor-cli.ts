import { execFile } from 'node:child_process';
import type { Finding } from '../../src/core/finding.js';
import { CLI } from '../support/gateway.js';

/** Runs `breakwater doctor` from source, with `input` on its standard input. */
export function runDoctor(args: readonly string[], input: string | Buffer = '') {
  return new Promise<{ status: number | null; stdout: string; stderr: string }>((resolve) => {
    const child = execFile(process.execPath, [...CLI, 'doctor', ...args], (_, stdout, stderr) =>
      resolve({ status: child.exitCode, stdout, stderr }),
    );
    child.stdin!.end(input);
  });
}

export async function doctorJson(args: readonly string[], input?: string) {
  const { status, stdout } = await runDoctor([...args, '--json'], input);
  const { findings } = JSON.parse(stdout) as { findings: Finding[] };
  return { status, findings, errors: findings.filter(({ severity }) => severity === 'error') };
}
