import type { FastifyReply } from 'fastify';
import type { Meter } from '../../limits/counters.js';

export const LIMIT_HEADERS = ['limit', 'remaining', 'reset'].flatMap((figure) => [
  `x-ratelimit-${figure}-requests`,
  `x-ratelimit-${figure}-tokens`,
]);

/** OpenAI's headers. Its reset times are durations, such as `59.5s`. */
export function setLimitHeaders(
  reply: FastifyReply,
  { unit, limit }: Pick<Meter, 'unit' | 'limit'>,
  remaining: number,
  resetMs: number,
): void {
  reply.header(`x-ratelimit-limit-${unit}`, limit);
  reply.header(`x-ratelimit-remaining-${unit}`, Math.max(0, remaining));
  reply.header(`x-ratelimit-reset-${unit}`, `${resetMs / 1000}s`);
}
