import type { ServerResponse } from 'node:http';
import { TLSSocket } from 'node:tls';
import type { FastifyReply } from 'fastify';

/**
 * Calls back if the client goes before its reply is complete, or has gone already.
 * Fastify's `request.signal` will not do: on a POST it fires as soon as the body has been read.
 */
export function onDisconnect(reply: FastifyReply, listener: () => void): void {
  const { raw, request } = reply;
  const { socket } = request.raw;
  if (socket.destroyed) return listener();
  // A pipelined reply that is waiting its turn hears nothing from the socket.
  const source = raw.socket ? raw : socket;
  const onClose = (): void => {
    if (!raw.writableFinished) listener();
  };
  source.once('close', onClose);
  if (source !== raw) raw.once('finish', () => socket.off('close', onClose));
}

/** Bounds how long a finished reply can wait for a client that does not read it. */
export function limitFlush({ raw }: FastifyReply, slowReaderMs: number): void {
  if (raw.writableLength > 0) raw.setTimeout(slowReaderMs, () => cut(raw));
}

/** An HTTP/1.0 body, which nginx asks for by default, ends with a FIN. Only a reset shows a cut. */
export function cut(response: ServerResponse): void {
  const { socket, chunkedEncoding } = response;
  // A socket that is ending cannot be reset.
  if (!chunkedEncoding && socket?.writable && !(socket instanceof TLSSocket)) {
    socket.resetAndDestroy();
  } else response.destroy();
}
