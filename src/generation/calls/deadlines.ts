import { GatewayError } from '../../core/errors.js';
import type { Timeouts } from '../../core/settings.js';
import type { State } from './lifecycle.js';

/** When things happened to a call, on the monotonic clock. */
export interface Timeline {
  readonly createdMs: number;
  /** When it entered its present state. */
  changedMs: number;
  /** The last output, or else when it was sent or given up. */
  activeMs: number;
  /** False while the backend is expected to say nothing until the whole answer is done. */
  incremental: boolean;
}

export interface Deadline {
  readonly atMs: number;
  readonly kind: 'queue' | 'first_token' | 'idle' | 'total' | 'stop' | 'drain';
}

const FIRST_STOP_REPEAT_MS = 100;
const LONGEST_STOP_REPEAT_MS = 5000;
export const OVERLOAD_RETRY_MS = 1000;

/** The one wait that bounds a state. */
export function nextDeadline(state: State, time: Timeline, limit: Timeouts): Deadline | undefined {
  const total: Deadline = { kind: 'total', atMs: time.createdMs + limit.totalMs };
  switch (state.phase) {
    case 'queued':
      return earlier(total, { kind: 'queue', atMs: time.changedMs + limit.queueMs });
    case 'running':
      if (state.sawOutput)
        return earlier(total, { kind: 'idle', atMs: time.activeMs + limit.idleMs });
      if (!time.incremental) return total;
      return earlier(total, { kind: 'first_token', atMs: time.activeMs + limit.firstTokenMs });
    case 'stopping': {
      const repeatMs = FIRST_STOP_REPEAT_MS * 2 ** (state.stopsSent - 1);
      const atMs = time.changedMs + Math.min(repeatMs, LONGEST_STOP_REPEAT_MS);
      return earlier(
        { kind: 'stop', atMs },
        drainAfter(Math.min(time.activeMs, total.atMs), limit),
      );
    }
    case 'awaiting-token':
    case 'draining':
      // Silence says nothing about a backend that answers in one piece.
      return drainAfter(time.incremental ? Math.min(time.activeMs, total.atMs) : total.atMs, limit);
    case 'parked':
    case 'settled':
      return undefined;
  }
}

/** What the client is told when its deadline passes. */
export function timeoutError(
  kind: Exclude<Deadline['kind'], 'stop' | 'drain'>,
  limit: Timeouts,
): GatewayError {
  const after = (ms: number): string => `${ms / 1000} s (timeouts.${kind}_seconds)`;
  switch (kind) {
    case 'queue':
      return new GatewayError(
        'queue_timeout',
        `The model is overloaded: no slot came free in ${after(limit.queueMs)}. Try again later.`,
        { retryAfterMs: OVERLOAD_RETRY_MS },
      );
    case 'first_token':
      return new GatewayError(
        'first_token_timeout',
        `The model gave no first token in ${after(limit.firstTokenMs)}.`,
      );
    case 'idle':
      return new GatewayError('idle_timeout', `The model was silent for ${after(limit.idleMs)}.`);
    case 'total':
      return new GatewayError(
        'total_timeout',
        `The answer was not finished in ${after(limit.totalMs)}. Ask for fewer tokens.`,
      );
  }
}

function drainAfter(fromMs: number, limit: Timeouts): Deadline {
  return { kind: 'drain', atMs: fromMs + limit.drainMs };
}

function earlier(a: Deadline, b: Deadline): Deadline {
  return b.atMs < a.atMs ? b : a;
}
