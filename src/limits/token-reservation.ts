import type { Demand, Grant } from '../core/caller.js';
import { GatewayError } from '../core/errors.js';
import { waitMs, type Counters, type Meter, type Reading } from './counters.js';

/** A hundredth of the budget lets many streams run at once, with few trips to the counters. */
const SLICE = { share: 0.01, minTokens: 16, maxTokens: 256 };

/**
 * Reserves the prompt and the answer's limit, or a first slice of an open-ended answer.
 * `onReading` sees the meter whether or not that fits.
 */
export async function reserveTokens(
  counters: Counters,
  meter: Meter,
  { promptTokens, completionTokens, openEnded }: Demand,
  onReading: (reading: Reading) => void,
): Promise<Grant> {
  const room = Math.max(1, meter.limit - promptTokens);
  const first = openEnded ? Math.min(completionTokens, sliceOf(meter), room) : completionTokens;
  const amount = promptTokens + first;
  const reading = await counters.take(meter, amount);
  onReading(reading);
  if (reading.taken) return new Reservation(counters, meter, first, { amount, reading });

  const allowance = `This key may use ${meter.limit} tokens per minute`;
  const need = `${promptTokens} for the prompt and ${first} for the answer`;
  if (amount > meter.limit) {
    const fix = promptTokens < meter.limit ? 'Lower the token limit or n' : 'Shorten the prompt';
    throw new GatewayError(
      'rate_limit_exceeded',
      `${allowance}, so a request that needs ${need} can never run. ${fix}.`,
    );
  }
  const retryAfterMs = waitMs(meter, reading, amount);
  throw new GatewayError(
    'rate_limit_exceeded',
    `${allowance}. ${reading.used} are used or reserved, and this request needs ${need}. Try again in ${Math.ceil(retryAfterMs / 1000)} s.`,
    { retryAfterMs },
  );
}

function sliceOf({ limit }: Meter): number {
  return Math.min(SLICE.maxTokens, Math.max(SLICE.minTokens, Math.floor(limit * SLICE.share)));
}

interface Portion {
  readonly amount: number;
  readonly reading: Reading;
}

class Reservation implements Grant {
  /** In the order taken, one for each slice of the answer. Absent once settled. */
  #portions: Portion[] | undefined;

  constructor(
    private readonly counters: Counters,
    private readonly meter: Meter,
    public completionTokens: number,
    first: Portion,
  ) {
    this.#portions = [first];
  }

  async extend(): Promise<boolean> {
    const amount = sliceOf(this.meter);
    const reading = await this.counters.take(this.meter, amount);
    if (!reading.taken) return false;
    if (!this.#portions) {
      reading.refund(amount);
      return false;
    }
    this.#portions.push({ amount, reading });
    this.completionTokens += amount;
    return true;
  }

  /** Use fills the oldest portions first, so each refund goes to the window that paid for it. */
  settle(usedTokens: number): void {
    if (!this.#portions) return;
    let unpaid = usedTokens;
    for (const { amount, reading } of this.#portions) {
      if (unpaid < amount) reading.refund(amount - unpaid);
      unpaid = Math.max(0, unpaid - amount);
    }
    if (unpaid > 0) this.counters.charge(this.meter, unpaid);
    this.#portions = undefined;
  }
}
