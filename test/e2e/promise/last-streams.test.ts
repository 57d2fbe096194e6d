import { once } from 'node:events';
import { connect, createServer } from 'node:http2';
import type { AddressInfo } from 'node:net';
import { expect, it, onTestFinished } from 'vitest';
import { startSimulator } from '../../../testbed/simulator/simulator.js';
import { ENDLESS, SMALL_TOKENIZER, startStack } from '../../support/stack.js';

/** Passes calls on, but ends no inference stream after the first until it is released. */
async function holdStops(upstream: string) {
  let release = () => {};
  const released = new Promise<void>((resolve) => (release = resolve));
  let inferences = 0;
  const triton = connect(`http://${upstream}`).on('error', () => undefined);
  const server = createServer().on('stream', (stream, headers) => {
    const isStop = headers[':path']!.endsWith('Infer') && inferences++ > 0;
    const call = triton.request(headers);
    for (const side of [stream, call]) side.on('error', () => undefined);
    stream.respond({ 'content-type': 'application/grpc' }, { waitForTrailers: true });
    stream.on('wantTrailers', () => stream.sendTrailers({ 'grpc-status': '0' }));
    stream.pipe(call).pipe(stream, { end: false });
    call.on('end', () => (isStop ? released.then(() => stream.end()) : stream.end()));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => (triton.destroy(), void server.close()));
  return { address: `127.0.0.1:${(server.address() as AddressInfo).port}`, release };
}

async function shutDownMidAnswer() {
  const triton = await startSimulator({ tokenizer: SMALL_TOKENIZER });
  onTestFinished(() => triton.stop());
  const { address, release } = await holdStops(triton.address);
  const stack = await startStack([{ address }], {
    shutdown: { accept_seconds: 0, finish_seconds: 0 },
  });
  onTestFinished(() => stack.stop());
  await stack.ask('ensemble', ENDLESS).tokens(1);
  stack.gateway.kill('SIGTERM');
  return { stack, release };
}

it('a shutdown waits for a stop request that outlives its generation', async () => {
  const { stack, release } = await shutDownMidAnswer();
  const { gateway } = stack;
  await Promise.any([gateway.waitForLog('waiting for the last stop requests'), gateway.exited]);
  release();
  expect((await gateway.exited).code).toBe(0);
  await stack.expectGentle();
});

it('a shutdown logs a stop request that is never answered', async () => {
  const { gateway } = (await shutDownMidAnswer()).stack;
  expect((await gateway.exited).code).toBe(0);
  expect((await gateway.waitForLog('closing unanswered stop requests')).stops).toBeGreaterThan(0);
});

it('a shutdown logs a parked stream whose model is no longer served', async () => {
  const triton = await startSimulator({ tokenizer: SMALL_TOKENIZER, models: ['vllm'] });
  onTestFinished(() => triton.stop());
  const stack = await startStack([triton], {
    on_disconnect: 'drain',
    timeouts: { drain_seconds: 0.1 },
  });
  onTestFinished(() => stack.stop());
  const client = stack.ask('vllm', { ...ENDLESS, silentAfter: 1 });
  await client.tokens(1);
  client.hangUp();
  await client.settled();
  triton.unload('vllm');
  await stack.until('/status', ({ models }) => models.length === 0);
  stack.gateway.kill('SIGTERM');
  expect(await stack.gateway.waitForLog('closing parked streams')).toMatchObject({
    model: 'vllm',
    parked: 1,
  });
});
