import { WINDOW_MS, type Counters, type Meter, type Reading } from './counters.js';

interface Window {
  readonly startMs: number;
  used: number;
}

/** This process's counters: at most three entries for each configured key name. */
export class MemoryCounters implements Counters {
  readonly #windows = new Map<string, Window>();
  readonly #occupied = new Map<string, number>();

  take(meter: Meter, amount: number): Promise<Reading> {
    const nowMs = Math.floor(performance.now());
    const window = this.#windowAt(meter, nowMs);
    const taken = window.used + amount <= meter.limit;
    if (taken) window.used += amount;
    return Promise.resolve({
      taken,
      used: window.used,
      windowEndsInMs: window.startMs + WINDOW_MS - nowMs,
      refund: (unused) => {
        if (taken && performance.now() < window.startMs + WINDOW_MS) window.used -= unused;
      },
    });
  }

  charge(meter: Meter, amount: number): void {
    this.#windowAt(meter, Math.floor(performance.now())).used += amount;
  }

  occupy(keyName: string, seats: number): Promise<(() => void) | undefined> {
    const occupied = (): number => this.#occupied.get(keyName) ?? 0;
    if (occupied() >= seats) return Promise.resolve(undefined);
    this.#occupied.set(keyName, occupied() + 1);
    return Promise.resolve(() => void this.#occupied.set(keyName, occupied() - 1));
  }

  #windowAt({ unit, keyName, limit }: Meter, nowMs: number): Window {
    const name = `${unit}:${keyName}`;
    let window = this.#windows.get(name) ?? { startMs: nowMs, used: 0 };
    const ended = Math.floor((nowMs - window.startMs) / WINDOW_MS);
    if (ended > 0) {
      const debt = Math.max(0, window.used - ended * limit);
      window = { startMs: debt > 0 ? window.startMs + ended * WINDOW_MS : nowMs, used: debt };
    }
    this.#windows.set(name, window);
    return window;
  }
}
