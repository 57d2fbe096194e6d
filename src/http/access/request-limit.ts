import rateLimit, { type FastifyRateLimitStore } from '@fastify/rate-limit';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { GatewayError } from '../../core/errors.js';
import type { ApiKey } from '../../core/settings.js';
import type { Counters } from '../../limits/counters.js';
import { setLimitHeaders } from './limit-headers.js';

type CountRequest = (request: FastifyRequest, reply: FastifyReply) => Promise<void>;

/** Gives the step that counts a request. Called by hand, it has one counter for all routes. */
export async function registerRequestLimit(
  app: FastifyInstance,
  counters: Counters,
  keyOf: (request: FastifyRequest) => ApiKey | undefined,
): Promise<CountRequest> {
  await app.register(rateLimit, {
    global: false,
    store: storeOver(counters),
    keyGenerator: (request) => keyOf(request)?.name ?? '',
    max: (request) => keyOf(request)?.requestsPerMinute ?? Infinity,
  });
  const count = app.createRateLimit();

  return async (request, reply) => {
    const result = await count(request);
    if (result.isAllowed) return;
    const { max, remaining, ttl, ttlInSeconds } = result;
    setLimitHeaders(reply, { unit: 'requests', limit: max }, remaining, ttl);
    if (!result.isExceeded) return;
    throw new GatewayError(
      'rate_limit_exceeded',
      `This key has reached its limit of requests per minute (${max}). Try again in ${ttlInSeconds} s.`,
      { retryAfterMs: ttl },
    );
  };
}

/** The plugin's own Redis store could only refuse everything, or nothing, while Redis is down. */
function storeOver(counters: Counters): new () => FastifyRateLimitStore {
  return class implements FastifyRateLimitStore {
    incr: FastifyRateLimitStore['incr'] = (keyName, done, _windowMs, limit) => {
      counters.take({ unit: 'requests', keyName, limit }, 1).then((reading) => {
        const current = reading.taken ? reading.used : limit + 1;
        done(null, { current, ttl: reading.windowEndsInMs });
      }, done);
    };

    child(): FastifyRateLimitStore {
      return this;
    }
  };
}
