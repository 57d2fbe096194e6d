import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo, Server } from 'node:net';
import { json } from 'node:stream/consumers';
import { TOKENIZERS } from '../../testbed/stand-ins/tokenizers.js';
import { wordAt } from '../words.js';
import { createGrpcFront } from './grpc-front.js';
import { Pacer } from './pacer.js';

export interface TritonAddresses {
  readonly grpc: string;
  readonly http: string;
}

/** A simulated Triton. It shares this process with the clients, so that they share a clock. */
export async function startBackend(): Promise<TritonAddresses & { pacer: Pacer }> {
  const pacer = new Pacer();
  const grpc = await listen(await createGrpcFront(pacer, TOKENIZERS.qwen3));
  return { pacer, grpc, http: await listen(createHttpFront(pacer)) };
}

/** `generate_stream`, for peers that do not speak gRPC. */
function createHttpFront(pacer: Pacer): Server {
  // No idle timeout, which would race with a peer's pooled connections.
  return createServer({ keepAliveTimeout: 0 }, async (request, response) => {
    const body = (await json(request).catch(() => ({}))) as {
      max_tokens?: number;
      parameters?: { max_tokens?: number };
    };
    const tokens = body.max_tokens ?? body.parameters?.max_tokens;
    if (!tokens) return void response.writeHead(400).end();
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    pacer.run(tokens, (index, isLast) => {
      response.write(`data: {"model_name":"ensemble","text_output":"${wordAt(index)}"}\n\n`);
      if (isLast) response.end();
    });
  });
}

async function listen(server: Server): Promise<string> {
  server.on('connection', (socket) => socket.setNoDelay());
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return `127.0.0.1:${(server.address() as AddressInfo).port}`;
}
