import type { Timeouts } from '../../core/settings.js';
import type { Job } from './job.js';
import { SupervisedCall } from './supervised-call.js';

/** Keeps every call from its admission until it settles, however soon its client leaves. */
export class Supervisor {
  readonly #live = new Set<SupervisedCall>();

  constructor(private readonly timeouts: Timeouts) {}

  /** The caller keeps the result before calling its `enqueue`, which may call the job at once. */
  adopt(job: Job): SupervisedCall {
    const call = new SupervisedCall(job, this.timeouts, this.#forget);
    this.#live.add(call);
    return call;
  }

  unsettled(): ReturnType<SupervisedCall['describe']>[] {
    return [...this.#live].map((call) => call.describe());
  }

  readonly #forget = (call: SupervisedCall): void => void this.#live.delete(call);
}
