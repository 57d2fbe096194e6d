import { GatewayError } from '../core/errors.js';

const SHORT_CHARACTERS = 4096;

/** Runs a few jobs at once, in the order of their arrival. */
export class Lane {
  #running = 0;
  readonly #waiting: (() => void)[] = [];

  constructor(private readonly limits: { readonly running: number; readonly waiting: number }) {}

  async run<Result>(job: () => Promise<Result>): Promise<Result> {
    if (this.#running < this.limits.running) this.#running++;
    else if (this.#waiting.length < this.limits.waiting) {
      await new Promise<void>((resolve) => this.#waiting.push(resolve));
    } else {
      throw new GatewayError(
        'queue_full',
        'Too many prompts are waiting to be tokenized. Try again shortly.',
        {
          retryAfterMs: 1000,
        },
      );
    }
    try {
      return await job();
    } finally {
      const next = this.#waiting.shift();
      if (next) next();
      else this.#running--;
    }
  }
}

// All tokenizers share libuv's four threads. Taking three leaves one for files and DNS.
const shortLane = new Lane({ running: 2, waiting: 16_384 });
const longLane = new Lane({ running: 1, waiting: 4096 });

/** Short texts have a lane of their own, so they never wait behind long ones. */
export function laneFor(characters: number): Lane {
  return characters <= SHORT_CHARACTERS ? shortLane : longLane;
}
