import { setTimeout as delay } from 'node:timers/promises';
import type { Logger } from '../core/logger.js';
import type { ShutdownSettings } from '../core/settings.js';
import type { Gateway } from './gateway.js';

const CLOSE_MS = 2000;

/**
 * Ends the gateway's work so that exiting closes no stream on Triton. `hurried` skips the waits
 * that only serve clients; nothing skips the drain.
 */
export async function shutDown(
  gateway: Gateway,
  options: { settings: ShutdownSettings; logger: Logger; hurried: Promise<void> },
): Promise<void> {
  const { settings, logger, hurried } = options;
  gateway.becomeUnready();
  await within(settings.acceptMs, hurried);

  gateway.api.stopListening();
  gateway.pipeline.close();
  logger.info({ running: gateway.supervisor.unsettled().length }, 'no longer accepting requests');
  await within(settings.finishMs, gateway.idle(), hurried);

  const running = gateway.supervisor.unsettled().length;
  if (running > 0) logger.info({ running }, 'stopping the remaining generations');
  gateway.pipeline.abort();
  await within(settings.drainMs, gateway.idle());

  for (const stream of gateway.supervisor.unsettled()) {
    logger.error(stream, 'closing a stream that did not drain (shutdown.drain_seconds)');
  }
  for (const { name: model, endpoints } of gateway.status().models) {
    for (const { replica, parked } of endpoints) {
      if (parked > 0) logger.warn({ model, replica, parked }, 'closing parked streams');
    }
  }
  await within(CLOSE_MS, gateway.close());
  logger.info({}, 'stopped');
}

/** Waits for the first of the events, but no longer than the limit. */
async function within(limitMs: number, ...events: Promise<void>[]): Promise<void> {
  await Promise.race([delay(limitMs), ...events]);
}
