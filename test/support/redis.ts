import { spawn, spawnSync, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { tmpdir } from 'node:os';
import { freePort } from '../../testbed/free-port.js';

const installed = ['redis-server', 'valkey-server'].find(
  (name) => spawnSync(name, ['--version']).status === 0,
);

/** For `describe.skipIf`. Never true in CI, where a missing server fails the tests. */
export const redisMissing = !installed && !process.env.CI;
if (redisMissing) console.warn('SKIPPING the Redis tests: install redis-server or valkey-server.');

export interface TestRedis {
  readonly url: string;
  readonly port: number;
  /** Kills the server. Its data is lost. */
  stop(): Promise<void>;
  /** Starts it again, empty, on the same port. */
  start(): Promise<void>;
  /** Freezes it with its connections open, as a cut network would. */
  pause(): void;
  resume(): void;
}

/** Starts a real server on a free loopback port. `args` are its own, such as `--requirepass`. */
export async function startRedis(args: string[] = [], program = installed): Promise<TestRedis> {
  if (!program) throw new Error('These tests need redis-server or valkey-server on the PATH.');
  const port = await freePort();
  let server: ChildProcess;
  const kill = () => server.kill('SIGKILL');

  const start = async () => {
    const options = ['--bind', '127.0.0.1', '--port', String(port), '--save', '', ...args];
    server = spawn(program, options, { cwd: tmpdir(), stdio: ['ignore', 'pipe', 'inherit'] });
    process.once('exit', kill);
    let log = '';
    await new Promise<void>((resolve, reject) => {
      server.stdout!.on('data', (chunk) => {
        log += chunk;
        if (log.includes('Ready to accept connections')) resolve();
      });
      server.once('error', reject);
      server.once('close', () => reject(new Error(`${program} ended:\n${log}`)));
    });
  };
  const stop = async () => {
    process.off('exit', kill);
    if (kill()) await once(server, 'exit');
  };

  await start();
  return {
    url: `redis://127.0.0.1:${port}`,
    port,
    start,
    stop,
    pause: () => void server.kill('SIGSTOP'),
    resume: () => void server.kill('SIGCONT'),
  };
}
