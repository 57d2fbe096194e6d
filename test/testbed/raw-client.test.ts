import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { describe, expect, it, onTestFinished } from 'vitest';
import { hangUpAfter, rawPost } from '../support/raw-client.js';

const event = (text: string) => `data: ${JSON.stringify({ choices: [{ text }] })}\n\n`;

async function serve(answer: (response: ServerResponse) => void) {
  const server = createServer((request, response) => {
    request.resume();
    answer(response.writeHead(200, { 'content-type': 'text/event-stream' }));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  const departure = once(server, 'connection').then(
    ([socket]) =>
      new Promise((resolve) => {
        socket.on('end', () => resolve('FIN')).on('error', (error: any) => resolve(error.code));
      }),
  );
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/`, departure };
}

describe('the raw client', () => {
  it.each([
    ['fin', 'FIN'],
    ['reset', 'ECONNRESET'],
  ] as const)('leaves by %s', async (how, seen) => {
    const { url, departure } = await serve((response) => response.write(event('a') + event('b')));
    expect((await hangUpAfter(url, {}, 2, how)).text).toBe('ab');
    expect(await departure).toBe(seen);
  });

  it('reads nothing while stalled, and loses nothing', async () => {
    const { url } = await serve((response) =>
      response.end(`: hi\n\n${event('é')}data: [DONE]\n\n`),
    );
    const client = rawPost(url, {}, { stalled: true });
    expect((await client.response()).statusCode).toBe(200);
    expect(client.sse.text).toBe('');
    client.resume();
    await client.ended;
    expect(client.sse).toMatchObject({ text: 'é', comments: ['hi'], done: true });
  });
});
