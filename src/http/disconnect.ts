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
  if (raw.writableLength > 0) raw.setTimeout(slowReaderMs, () => raw.destroy());
}
