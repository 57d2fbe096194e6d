import { once } from 'node:events';
import { connect } from 'node:http2';
import { describe, expect, it, onTestFinished } from 'vitest';
import { startRelay } from '../../testbed/relay/relay.js';
import { startSimulator } from '../../testbed/simulator/simulator.js';
import { script } from '../../testbed/stand-ins/script.js';
import { tritonClient } from '../support/triton-client.js';

async function start() {
  const simulator = await startSimulator({ models: ['vllm'] });
  const relay = await startRelay(simulator.address);
  const client = tritonClient(relay.address);
  onTestFinished(async () => {
    client.close();
    await Promise.all([relay.stop(), simulator.stop()]);
  });
  const startPaused = async () => {
    const text_input = script({ tag: 'paused', pauseAfter: 1 });
    const call = await client.start('vllm', { text_input, stream: true });
    await simulator.journal.waitFor('paused', 'token');
    return call;
  };
  return { simulator, relay, client, startPaused };
}

describe('the relay', () => {
  it('counts nothing against streams that are read to their end', async () => {
    const { relay, client } = await start();
    for (let turn = 0; turn < 20; turn++) await client.infer('vllm', { text_input: 'Hi' });
    client.close();
    await relay.until(({ sockets }) => sockets === 0);
    expect(relay.counts).toMatchObject({ streams: 20, openStreams: 0, resets: 0, abruptCloses: 0 });
  });

  it('counts a cancel', async () => {
    const { relay, client, startPaused } = await start();
    await client.infer('vllm', { text_input: 'The path is now in the header table.' });
    const call = await startPaused();
    expect(relay.counts.openStreams).toBe(1);
    call.cancel();
    await relay.until(({ openStreams }) => openStreams === 0);
    expect(relay.counts).toMatchObject({ resets: 1, abruptCloses: 0 });
  });

  it.each([
    ['ModelStreamInfer', 1],
    ['ServerLive', 0],
  ])('counts a connection that is cut during %s as %i', async (method, abruptCloses) => {
    const { relay } = await start();
    const session = connect(`http://${relay.address}`).on('error', () => undefined);
    const [, socket] = await once(session, 'connect');
    const path = `/inference.GRPCInferenceService/${method}`;
    session
      .request({ ':method': 'POST', ':path': path, 'content-type': 'application/grpc' })
      .on('error', () => undefined);
    // The second ping is sent after the request's headers, and answered after they were read.
    for (let turn = 0; turn < 2; turn++) await new Promise((resolve) => session.ping(resolve));
    socket.resetAndDestroy();
    await relay.until(({ sockets }) => sockets === 0);
    expect(relay.counts).toMatchObject({ abruptCloses, resets: 0 });
  });

  it('does not blame the client for a crash, and serves the restarted server', async () => {
    const { simulator, relay, client, startPaused } = await start();
    const call = await startPaused();
    await simulator.stop();
    await call.ended;
    const restarted = await startSimulator({ port: simulator.port, version: '2.60.0' });
    onTestFinished(restarted.stop);
    const version = () => client.unary('ServerMetadata').then((answer) => answer.version);
    await expect.poll(version, { timeout: 10_000 }).toBe('2.60.0');
    expect(relay.counts).toMatchObject({ openStreams: 0, resets: 0, abruptCloses: 0 });
  });

  it('injects a GOAWAY that moves new work and lets a running stream finish', async () => {
    const { simulator, relay, client, startPaused } = await start();
    const call = await startPaused();
    relay.goAway();
    await expect
      .poll(() => client.unary('ServerLive').then(() => relay.counts.connections))
      .toBe(2);
    simulator.resume('paused');
    expect((await call.ended).code).toBe(0);
    expect(relay.counts).toMatchObject({ openStreams: 0, resets: 0, abruptCloses: 0 });
  });
});
