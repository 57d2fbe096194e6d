import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { connect, isIPv6 } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';

import { freePort } from '../free-port.js';
import { tieToThisProcess } from '../process-group.js';
import { type Installation, installTriton } from './install.js';
import type { TritonRelease } from './releases.js';

export { whyTritonCannotRun } from './host.js';
export type { TritonRelease };

const LOOPBACK = '127.0.0.1';
const START_TIMEOUT_MS = 180_000;
const START_POLL_MS = 20;
const MAX_LOG_CHARS = 4_000_000;
const MAX_START_ATTEMPTS = 3;
const PORT_WAS_TAKEN = /Address already in use|Socket '.*' already in use/;
/** Logged once gRPC is serving, and a moment before HTTP's own port is open. */
const HTTP_STARTED = 'Started HTTPService';

export interface TritonOptions {
  release: TritonRelease;
  /** The model repository's folder. */
  repository: string;
  /** Where gRPC listens: by default a free port on loopback. HTTP is always on loopback. */
  host?: string;
  port?: number;
  args?: readonly string[];
  env?: Record<string, string>;
  /** pip requirements that the models need, beyond numpy and tokenizers. */
  packages?: readonly string[];
}

export interface TritonExit {
  code: number | null;
  signal: NodeJS.Signals | null;
}

export interface RunningTriton {
  /** gRPC's HOST:PORT. */
  address: string;
  port: number;
  httpPort: number;
  pid: number;
  /** The latest output of the server and its models. */
  log(): string;
  /** Settles once the server has ended, its log is whole and nothing of it is left. */
  exited: Promise<TritonExit>;
  alive(): boolean;
  /** Signals the server alone; SIGKILL by default. */
  kill(signal?: NodeJS.Signals): void;
  /** Ends the server and its models' processes at once, and removes their shared memory. */
  stop(): Promise<void>;
}

/** Starts a real Triton, installing it first if need be. Rejects with its log if it does not start. */
export async function startTriton(options: TritonOptions): Promise<RunningTriton> {
  const installation = await installTriton(options.release, options.packages);
  for (let attempt = 1; ; attempt++) {
    try {
      return await launch(installation, options);
    } catch (error) {
      // Another process can take a free port while Triton is loading its models.
      if (attempt === MAX_START_ATTEMPTS || !PORT_WAS_TAKEN.test(String(error))) throw error;
    }
  }
}

async function launch(installation: Installation, options: TritonOptions): Promise<RunningTriton> {
  const host = options.host ?? LOOPBACK;
  const grpcHost = isIPv6(host) ? `[${host}]` : host;
  const port = options.port || (await freePort(0, host));
  const httpPort = await freePort();
  const sharedMemoryPrefix = `breakwater-${randomUUID()}-`;
  const args = [
    `--model-repository=${options.repository}`,
    `--backend-directory=${installation.backendFolder}`,
    `--backend-config=python,shm-region-prefix-name=${sharedMemoryPrefix}`,
    // A container's /dev/shm is 64 MB. The regions grow when they need to.
    '--backend-config=python,shm-default-byte-size=1048576',
    `--grpc-address=${grpcHost}`,
    `--grpc-port=${port}`,
    `--http-address=${LOOPBACK}`,
    `--http-port=${httpPort}`,
    '--allow-metrics=false',
    ...(options.args ?? []),
  ];
  const server = spawn(installation.executable, args, {
    detached: true,
    stdio: ['ignore', 'pipe', 'pipe'],
    env: {
      ...process.env,
      ...installation.env,
      OPENBLAS_NUM_THREADS: '1',
      PYTHONUNBUFFERED: '1',
      ...options.env,
    },
  });
  const { pid } = server;
  if (pid === undefined) throw (await once(server, 'error'))[0];

  // A model's process can outlive a crashed server, so the group is ended in either case.
  const endGroup = tieToThisProcess(pid, `/dev/shm/${sharedMemoryPrefix}`);
  server.once('exit', endGroup);
  const exited = once(server, 'close').then(async (): Promise<TritonExit> => {
    await endGroup();
    return { code: server.exitCode, signal: server.signalCode };
  });
  const stop = async (): Promise<void> => {
    await Promise.all([endGroup(), exited]);
  };

  const alive = (): boolean => server.exitCode === null && server.signalCode === null;

  let log = '';
  const record = (text: string): void => {
    log += text;
    if (log.length > MAX_LOG_CHARS) log = log.slice(-MAX_LOG_CHARS / 2);
  };
  server.stdout.setEncoding('utf8').on('data', record);
  server.stderr.setEncoding('utf8').on('data', record);

  const deadline = Date.now() + START_TIMEOUT_MS;
  while (!(log.includes(HTTP_STARTED) && (await isListening(httpPort)))) {
    if (!alive() || Date.now() > deadline) {
      await stop();
      const cause = server.signalCode ?? `status ${server.exitCode}`;
      throw new Error(`Triton ended (${cause}) before it served:\n${log}`);
    }
    await sleep(START_POLL_MS);
  }

  return {
    address: `${grpcHost}:${port}`,
    port,
    httpPort,
    pid,
    log: () => log,
    exited,
    alive,
    kill: (signal = 'SIGKILL') => void server.kill(signal),
    stop,
  };
}

function isListening(port: number): Promise<boolean> {
  const socket = connect(port, LOOPBACK);
  return once(socket, 'connect')
    .then(
      () => true,
      () => false,
    )
    .finally(() => socket.destroy());
}
