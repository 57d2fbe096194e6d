/** One timer for every stream, since a timer for each token would cost more than the token. */
export class Ticker {
  readonly #byMillisecond = new Map<number, (() => void)[]>();
  #timer?: NodeJS.Timeout;
  #doneMs = 0;

  /** Runs the task at a time of `performance.now()`, or on the next turn if that has passed. */
  at(dueMs: number, task: () => void): void {
    const nowMs = performance.now();
    if (dueMs <= nowMs) return void setImmediate(task);
    if (!this.#timer) {
      this.#doneMs = Math.floor(nowMs);
      this.#timer = setInterval(() => this.#tick(), 1).unref();
    }
    const tasks = this.#byMillisecond.get(Math.ceil(dueMs));
    if (tasks) tasks.push(task);
    else this.#byMillisecond.set(Math.ceil(dueMs), [task]);
  }

  #tick(): void {
    for (const nowMs = performance.now(); this.#doneMs + 1 <= nowMs;) {
      const tasks = this.#byMillisecond.get(++this.#doneMs) ?? [];
      this.#byMillisecond.delete(this.#doneMs);
      for (const task of tasks) task();
    }
    if (this.#byMillisecond.size > 0) return;
    clearInterval(this.#timer);
    this.#timer = undefined;
  }
}
