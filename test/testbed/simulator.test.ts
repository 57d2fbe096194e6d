import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { credentials, status } from '@grpc/grpc-js';
import { describe, expect, it, onTestFinished } from 'vitest';
import { startSimulator, type SimulatorOptions } from '../../testbed/simulator/simulator.js';
import { script, type Script } from '../../testbed/stand-ins/script.js';
import { tritonClient } from '../support/triton-client.js';

function connect(...target: Parameters<typeof tritonClient>) {
  const client = tritonClient(...target);
  onTestFinished(client.close);
  return client;
}

async function start(options: SimulatorOptions = {}) {
  const simulator = await startSimulator({ models: ['generic'], ...options });
  onTestFinished(simulator.stop);
  return { simulator, client: connect(simulator.address) };
}

const ask = (steps: Script) => ({ text_input: script(steps), stream: true });

describe('faults that only the simulator stages', () => {
  it('claims any version, and loads and unloads models', async () => {
    const { simulator, client } = await start({ version: '2.59.0' });
    simulator.load('vllm');
    simulator.unload('generic');
    expect((await client.unary('ServerMetadata')).version).toBe('2.59.0');
    expect((await client.unary('RepositoryIndex')).models).toMatchObject([
      { name: 'generic', state: 'UNAVAILABLE', reason: 'unloaded' },
      { name: 'vllm', state: 'READY' },
    ]);
  });

  it('ends a stream without its final flag', async () => {
    const { client } = await start();
    const call = await client.start('generic', ask({ cutAfter: 2 }));
    expect((await call.ended).code).toBe(status.OK);
    expect(call.responses.map(({ final }) => final)).toEqual([false, false]);
  });

  it('dies as a crashed server does', async () => {
    const { client } = await start();
    const call = await client.start('generic', ask({ dieAfter: 2 }));
    expect((await call.ended).code).toBe(status.UNAVAILABLE);
  });

  it('finishes a running stream after a GOAWAY, and takes new ones', async () => {
    const { simulator, client } = await start();
    const call = await client.start('generic', ask({ tag: 'running', pauseAfter: 1 }));
    await simulator.journal.waitFor('running', 'token');
    simulator.goAway();
    await expect.poll(() => client.unary('ServerLive').then(simulator.connections)).toBe(2);
    simulator.resume('running');
    expect((await call.ended).code).toBe(status.OK);
    expect(simulator.streams).toEqual({ open: 0, total: 1, cancelled: 0 });
  });

  it('asks for a restricted header, and records metadata', async () => {
    const { simulator, client } = await start({ restricted: { key: 'team', value: 'open' } });
    await expect(client.unary('ServerLive')).rejects.toThrow('This protocol is restricted');
    const headers = { 'triton-grpc-protocol-team': 'open' };
    await connect(simulator.address, { headers }).infer('generic', ask({}));
    expect(simulator.journal.generations()[0].metadata).toMatchObject(headers);
  });

  it('serves mutual TLS', async () => {
    const request = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout -';
    const pem = execFileSync('openssl', [...request.split(' '), '-subj', '/CN=localhost'], {
      stdio: 'pipe',
    });
    const { simulator } = await start({ tls: { cert: pem, key: pem, clientCa: pem } });
    const live = (...identity: Buffer[]) =>
      connect(`localhost:${simulator.port}`, {
        credentials: credentials.createSsl(pem, identity[0], identity[1]),
      }).unary('ServerLive');
    expect(await live(pem, pem)).toEqual({ live: true });
    await expect(live()).rejects.toMatchObject({ code: status.UNAVAILABLE });
  });

  it('runs as a process', async () => {
    const args = ['--models', 'generic_whole', '--defaults', '{"say": "Simulated"}'];
    const child = spawn(process.execPath, [
      '--import',
      'tsx',
      'testbed/simulator/main.ts',
      ...args,
    ]);
    onTestFinished(() => void child.kill());
    const { address } = JSON.parse(String(await once(child.stdout, 'data')));
    const [response] = await connect(address).infer('generic_whole', { text_input: 'Hi' });
    expect(response.outputs.text_output).toEqual(['Simulated']);
  });
});
