import type { ServerResponse } from 'node:http';
import type { Writable } from 'node:stream';

export interface ChunkWriter {
  /** False when the client is behind; `sink` then emits `drain`. */
  write(text: string): boolean;
  readonly sink: Writable;
}

/**
 * Node frames a chunk as four corked writes and a tick. Framing it here makes it one write, which
 * is a sixth of a token's cost. Call it after `writeHead`; the response is still ended as usual.
 */
export function chunkWriter(response: ServerResponse): ChunkWriter {
  const { socket } = response;
  response.flushHeaders();
  if (!socket || !response.chunkedEncoding) {
    return { sink: response, write: (text) => response.write(text) };
  }
  return {
    sink: socket,
    write: (text) => socket.write(`${Buffer.byteLength(text).toString(16)}\r\n${text}\r\n`),
  };
}
