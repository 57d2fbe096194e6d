import type { FastifyInstance, FastifyRequest } from 'fastify';
import type { Redis } from 'ioredis';
import type { Caller } from '../../core/caller.js';
import { GatewayError } from '../../core/errors.js';
import type { Logger } from '../../core/logger.js';
import type { ApiKey } from '../../core/settings.js';
import type { Keyring } from '../../limits/keyring.js';
import { MemoryCounters } from '../../limits/memory-counters.js';
import { RedisCounters } from '../../limits/redis-counters.js';
import { keyedCaller, keylessCaller } from './caller.js';
import { isFromForeignPage, isPreflight, originNotAllowed, registerCors } from './origins.js';
import { registerRequestLimit } from './request-limit.js';

declare module 'fastify' {
  interface FastifyRequest {
    caller: Caller;
    apiKey: ApiKey | undefined;
  }
  interface FastifyContextConfig {
    /** Needs no key. Only for probes, and pages that hold no data. */
    public?: boolean;
    /** Counts towards the key's requests per minute. */
    metered?: boolean;
  }
}

interface AccessOptions {
  readonly keyring: Keyring;
  readonly corsOrigins: readonly string[];
  readonly redis?: Redis;
  readonly logger: Logger;
}

const BEARER = /^bearer +(\S+)$/i;

/** Call it before adding any route. It decides before a body is read, also for unknown routes. */
export async function registerAccess(app: FastifyInstance, options: AccessOptions): Promise<void> {
  const { keyring, corsOrigins, redis, logger } = options;
  const counters = redis ? new RedisCounters(redis, logger) : new MemoryCounters();
  app.decorateRequest('caller');
  app.decorateRequest('apiKey');
  await registerCors(app, corsOrigins);
  const countRequest = await registerRequestLimit(app, counters, (request) => request.apiKey);

  const refusal = (request: FastifyRequest): GatewayError | undefined => {
    // The preflights of listed origins have been answered by now.
    if (isPreflight(request)) return originNotAllowed();
    if (!keyring.isEmpty) return request.apiKey ? undefined : invalidKey(request);
    return isFromForeignPage(request, corsOrigins) ? originNotAllowed() : undefined;
  };

  app.addHook('onRequest', (request, reply, done) => {
    const secret = keyring.isEmpty ? undefined : secretOf(request);
    const key = secret === undefined ? undefined : keyring.find(secret);
    request.apiKey = key;
    request.caller = key
      ? keyedCaller(request, reply, key, counters)
      : keylessCaller(request, keyring.isEmpty);

    const { config } = request.routeOptions;
    const error = config.public ? undefined : refusal(request);
    if (error || !config.metered || key?.requestsPerMinute === undefined) done(error);
    else countRequest(request, reply).then(() => done(), done);
  });
}

function secretOf(request: FastifyRequest): string | undefined {
  return BEARER.exec(request.headers.authorization ?? '')?.[1];
}

function invalidKey(request: FastifyRequest): GatewayError {
  return new GatewayError(
    'invalid_api_key',
    secretOf(request) === undefined
      ? "This gateway needs an API key. Send it as 'Authorization: Bearer KEY'."
      : "This API key is not one of the gateway's. Check it, or ask the operator for one.",
  );
}
