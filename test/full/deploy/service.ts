import { spawn, type SpawnOptions } from 'node:child_process';
import { once } from 'node:events';
import { expect, onTestFinished, vi } from 'vitest';
import { freePort } from '../../../testbed/free-port.js';
import { tieToThisProcess } from '../../../testbed/process-group.js';
import { startSimulator } from '../../../testbed/simulator/simulator.js';
import { DEFAULT_ANSWER } from '../../../testbed/stand-ins/script.js';

/** Runs a command until the test ends. */
export async function startService([program, ...args]: string[], options: SpawnOptions = {}) {
  const child = spawn(program, args, { ...options, detached: true, stdio: 'pipe' });
  await once(child, 'spawn');
  let output = '';
  for (const stream of [child.stdout!, child.stderr!])
    stream.on('data', (text) => (output += text));
  const exited = once(child, 'exit').then(([code, signal]) => code ?? signal);
  const end = tieToThisProcess(child.pid!);
  onTestFinished(async () => void (await Promise.all([end(), exited])));
  return {
    exited,
    kill: (signal: NodeJS.Signals) => void child.kill(signal),
    /** Polls like a probe, until the URL answers with success. */
    async untilOk(url: string, timeout = 60_000) {
      await vi.waitFor(
        async () => {
          const response = await fetch(url).catch(() => undefined);
          if (!response?.ok) throw new Error(`${url} did not answer:\n${output.slice(-4000)}`);
        },
        { timeout, interval: 100 },
      );
    },
  };
}

/** An installed gateway chats, serves its pages and exits well. `command` ends with `serve`. */
export async function expectWorkingGateway(command: string[], options: SpawnOptions) {
  const triton = await startSimulator();
  onTestFinished(() => triton.stop());
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  const flags = [`--triton=${triton.address}`, '--host=127.0.0.1', `--port=${port}`];
  const gateway = await startService([...command, ...flags], options);
  await gateway.untilOk(`${url}/readyz`);

  const answer = await chat(url, 'ensemble', 'Hi');
  expect(answer).toMatchObject({ choices: [{ message: { content: DEFAULT_ANSWER } }] });
  for (const path of ['/', '/docs', '/docs/swagger-ui-bundle.js', '/openapi.json', '/metrics']) {
    const response = await fetch(url + path);
    await response.arrayBuffer();
    expect([path, response.status]).toEqual([path, 200]);
  }
  gateway.kill('SIGTERM');
  expect(await gateway.exited).toBe(0);
}

export async function chat(url: string, model: string, content: string) {
  const response = await fetch(`${url}/v1/chat/completions`, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify({ model, messages: [{ role: 'user', content }], temperature: 0 }),
  });
  return response.json();
}
