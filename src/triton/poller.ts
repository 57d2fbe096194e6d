/** A burst of failing requests must not become a burst of polls. */
const SHORTEST_PAUSE_MS = 50;

/** Runs a task again and again, one run at a time. The task must not reject. */
export class Poller {
  readonly #task: () => Promise<void>;
  readonly #pauseMs: number;
  #state: 'idle' | 'running' | 'running-hurried' | 'paused' | 'paused-hurried' | 'stopped' = 'idle';
  #timer: NodeJS.Timeout | undefined;
  #finishedAtMs = 0;

  constructor(task: () => Promise<void>, pauseMs: number) {
    this.#task = task;
    this.#pauseMs = pauseMs;
  }

  start(): void {
    if (this.#state === 'idle') this.#run();
  }

  /** Brings the next run forward. One that is under way may have missed the news. */
  hurry(): void {
    if (this.#state === 'running') this.#state = 'running-hurried';
    else if (this.#state === 'paused') this.#pause(true);
  }

  stop(): void {
    this.#state = 'stopped';
    clearTimeout(this.#timer);
  }

  #run(): void {
    this.#state = 'running';
    void this.#task().finally(() => {
      this.#finishedAtMs = performance.now();
      if (this.#state !== 'stopped') this.#pause(this.#state === 'running-hurried');
    });
  }

  #pause(hurried: boolean): void {
    const pauseMs = hurried ? Math.min(SHORTEST_PAUSE_MS, this.#pauseMs) : this.#pauseMs;
    const leftMs = Math.max(this.#finishedAtMs + pauseMs - performance.now(), 0);
    this.#state = hurried ? 'paused-hurried' : 'paused';
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#run(), leftMs);
  }
}
