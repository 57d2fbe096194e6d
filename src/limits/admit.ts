import type { Demand, Grant } from '../core/caller.js';
import { GatewayError } from '../core/errors.js';
import type { ApiKey } from '../core/settings.js';
import type { Counters, Meter, Reading } from './counters.js';
import { reserveTokens } from './token-reservation.js';

/** Nobody knows when a running request will end. */
const SEAT_RETRY_MS = 1000;

/** Holds a request to its key's limits on concurrent requests and on tokens. */
export async function admit(
  counters: Counters,
  key: ApiKey,
  demand: Demand,
  onReading: (meter: Meter, reading: Reading) => void,
): Promise<Grant> {
  let freeSeat = await takeSeat(counters, key);
  let tokens: Grant | undefined;
  if (key.tokensPerMinute !== undefined) {
    const meter: Meter = { unit: 'tokens', keyName: key.name, limit: key.tokensPerMinute };
    try {
      tokens = await reserveTokens(counters, meter, demand, (reading) => onReading(meter, reading));
    } catch (error) {
      freeSeat?.();
      throw error;
    }
  }
  return {
    get completionTokens() {
      return (tokens ?? demand).completionTokens;
    },
    extend: () => tokens?.extend() ?? Promise.resolve(true),
    settle(usedTokens) {
      tokens?.settle(usedTokens);
      freeSeat?.();
      freeSeat = undefined;
    },
  };
}

async function takeSeat(counters: Counters, key: ApiKey): Promise<(() => void) | undefined> {
  if (key.concurrentRequests === undefined) return undefined;
  const free = await counters.occupy(key.name, key.concurrentRequests);
  if (free) return free;
  throw new GatewayError(
    'rate_limit_exceeded',
    `This key is at its limit of concurrent requests (${key.concurrentRequests}). Try again when one has ended.`,
    { retryAfterMs: SEAT_RETRY_MS },
  );
}
