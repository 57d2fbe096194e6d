import type { Metric, Registry } from 'prom-client';

/** One model's observations. */
export class Durations {
  /** The last bound is infinite, so every search ends. */
  readonly boundsMs: Float64Array;
  readonly counts: Float64Array;
  sumMs = 0;

  constructor(boundsMs: readonly number[]) {
    this.boundsMs = Float64Array.of(...boundsMs, Infinity);
    this.counts = new Float64Array(this.boundsMs.length);
  }

  observe(ms: number): void {
    let bucket = 0;
    while (ms > (this.boundsMs[bucket] ?? Infinity)) bucket++;
    this.counts[bucket] = (this.counts[bucket] ?? 0) + 1;
    this.sumMs += ms;
  }
}

/**
 * A histogram by model, fed in milliseconds and published in seconds. prom-client's own checks and
 * hashes the labels on each observation, which is too much to do for every token.
 */
export class DurationHistogram {
  readonly #byModel = new Map<string, Durations>();

  constructor(
    registry: Registry,
    private readonly name: string,
    help: string,
    private readonly boundsMs: readonly number[],
  ) {
    const get = () => ({ name, help, type: 'histogram', values: [...this.#samples()] });
    // A registry needs only `name` and `get` of a metric; its types allow only its own classes.
    registry.registerMetric({ name, get } as unknown as Metric);
  }

  of(model: string): Durations {
    let durations = this.#byModel.get(model);
    if (!durations) this.#byModel.set(model, (durations = new Durations(this.boundsMs)));
    return durations;
  }

  *#samples(): Iterable<{ metricName: string; labels: object; value: number }> {
    for (const [model, { boundsMs, counts, sumMs }] of this.#byModel) {
      let total = 0;
      for (const [bucket, boundMs] of boundsMs.entries()) {
        total += counts[bucket] ?? 0;
        const le = boundMs === Infinity ? '+Inf' : boundMs / 1000;
        yield { metricName: `${this.name}_bucket`, labels: { model, le }, value: total };
      }
      yield { metricName: `${this.name}_sum`, labels: { model }, value: sumMs / 1000 };
      yield { metricName: `${this.name}_count`, labels: { model }, value: total };
    }
  }
}
