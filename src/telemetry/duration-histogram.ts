import type { Metric, Registry } from 'prom-client';

/** One model's observations. */
export class Durations {
  /** The last bound is infinite, so every search ends. */
  readonly buckets: readonly { readonly boundMs: number; count: number }[];
  sumMs = 0;

  constructor(boundsMs: readonly number[]) {
    this.buckets = [...boundsMs, Infinity].map((boundMs) => ({ boundMs, count: 0 }));
  }

  observe(ms: number): void {
    for (const bucket of this.buckets) {
      if (ms > bucket.boundMs) continue;
      bucket.count += 1;
      this.sumMs += ms;
      return;
    }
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
    for (const [model, { buckets, sumMs }] of this.#byModel) {
      let total = 0;
      for (const { boundMs, count } of buckets) {
        total += count;
        const le = boundMs === Infinity ? '+Inf' : boundMs / 1000;
        yield { metricName: `${this.name}_bucket`, labels: { model, le }, value: total };
      }
      yield { metricName: `${this.name}_sum`, labels: { model }, value: sumMs / 1000 };
      yield { metricName: `${this.name}_count`, labels: { model }, value: total };
    }
  }
}
