import { randomUUID } from 'node:crypto';
import type { Redis } from 'ioredis';
import { messageOf } from '../core/errors.js';
import type { Logger } from '../core/logger.js';
import type { Counters, Meter, Reading } from './counters.js';
import { MemoryCounters } from './memory-counters.js';
import { METER_SCRIPT, redisKey, SEAT_LEASE_MS, SEAT_SCRIPT } from './redis-scripts.js';

type MeterReply = [counted: 0 | 1, used: number, startMs: number, windowEndsInMs: number];

interface Scripts {
  breakwaterMeter(key: string, ...args: (string | number)[]): Promise<MeterReply>;
  breakwaterSeat(key: string, id: string, ...seats: number[]): Promise<0 | 1>;
}

/**
 * Counters that gateways share. This process also counts its own share, and goes on from that
 * while Redis fails. The connection's own timeout bounds each wait.
 */
export class RedisCounters implements Counters {
  readonly #redis: Redis & Scripts;
  readonly #logger: Logger;
  readonly #own = new MemoryCounters();
  #failing = false;

  constructor(redis: Redis, logger: Logger) {
    redis.defineCommand('breakwaterMeter', { numberOfKeys: 1, lua: METER_SCRIPT });
    redis.defineCommand('breakwaterSeat', { numberOfKeys: 1, lua: SEAT_SCRIPT });
    this.#redis = redis as Redis & Scripts;
    this.#logger = logger;
  }

  async take(meter: Meter, amount: number): Promise<Reading> {
    const reply = await this.#ask(this.#update(meter, 'take', amount));
    if (!reply) return this.#own.take(meter, amount);
    const [counted, used, startMs, windowEndsInMs] = reply;
    const own = counted ? await this.#own.take(meter, amount) : undefined;
    return {
      taken: counted === 1,
      used,
      windowEndsInMs,
      refund: (unused) => {
        if (!own) return;
        own.refund(unused);
        this.#tell(this.#update(meter, 'refund', unused, startMs));
      },
    };
  }

  charge(meter: Meter, amount: number): void {
    this.#own.charge(meter, amount);
    this.#tell(this.#update(meter, 'charge', amount));
  }

  async occupy(keyName: string, seats: number): Promise<(() => void) | undefined> {
    const freeOwn = await this.#own.occupy(keyName, seats);
    if (!freeOwn) return undefined;
    const [key, id] = [redisKey('seats', keyName), randomUUID()];
    if ((await this.#ask(this.#redis.breakwaterSeat(key, id, seats))) === 0) {
      freeOwn();
      return undefined;
    }
    // Renewing also tells a Redis that has come back about the seats taken without it.
    const renew = (): void => this.#tell(this.#redis.breakwaterSeat(key, id));
    const renewal = setInterval(renew, SEAT_LEASE_MS / 3).unref();
    return () => {
      clearInterval(renewal);
      freeOwn();
      this.#tell(this.#redis.zrem(key, id));
    };
  }

  #update(meter: Meter, action: string, amount: number, startMs = 0): Promise<MeterReply> {
    const key = redisKey(meter.unit, meter.keyName);
    return this.#redis.breakwaterMeter(key, action, amount, meter.limit, startMs);
  }

  /** Undefined when Redis gave no answer. */
  async #ask<Reply>(command: Promise<Reply>): Promise<Reply | undefined> {
    try {
      const reply = await command;
      if (this.#failing) this.#logger.info({}, 'Limits are shared through Redis again');
      this.#failing = false;
      return reply;
    } catch (error) {
      this.#noteFailure(error);
      return undefined;
    }
  }

  #tell(command: Promise<unknown>): void {
    command.catch((error: unknown) => this.#noteFailure(error));
  }

  #noteFailure(error: unknown): void {
    if (this.#failing) return;
    this.#failing = true;
    const reason = this.#redis.status === 'ready' ? messageOf(error) : 'not connected';
    this.#logger.warn({ reason }, 'Limits are counted by this gateway alone until Redis answers');
  }
}
