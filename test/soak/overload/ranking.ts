/**
 * The loads and Triton share the gateway's machine, as real clients would not. So the event loop goes
 * before them, where that is allowed, and so do the threads that collect its garbage. The workers and
 * the tokenizers do not, or they would starve the other clients.
 *
 * Handing work to a pool can block the event loop until a thread of that pool runs, and a thread that
 * is marking the heap keeps its core for 100 ms or more. So V8 gets no more helpers than it has cores
 * for, and libuv's threads get the other cores. https://sourceware.org/bugzilla/show_bug.cgi?id=11588
 */
import { spawnSync } from 'node:child_process';
import { availableParallelism, cpus } from 'node:os';

const CORES = cpus().length;
/** Node's default is four, whatever the machine. */
const V8_HELPERS = Math.min(4, Math.floor(CORES / 2));
const FIRST_V8_CORE = CORES - V8_HELPERS;
const LIBUV_THREADS = 4;

const succeeds = (command: string, ...args: unknown[]) =>
  spawnSync(command, args.map(String)).status === 0;
const rank = (thread: number, priority: number) =>
  succeeds('chrt', '--reset-on-fork', '--rr', '--pid', priority, thread);
const confine = (thread: number, firstCore: number, lastCore: number) =>
  succeeds('taskset', '--cpu-list', '--pid', `${firstCore}-${lastCore}`, thread);

export const canRank = () =>
  !process.env.CI &&
  CORES > 1 &&
  availableParallelism() === CORES &&
  succeeds('chrt', '--rr', 1, 'true');

/** A gateway that is to be ranked must start with this. */
export const RANKED_NODE_OPTION = `--v8-pool-size=${V8_HELPERS}`;

export function rankThreads(pid: number) {
  // Thread ids wrap around, but Linux lists threads in the order in which they began.
  const listing = spawnSync('ls', ['-U', `/proc/${pid}/task`], { encoding: 'utf8' }).stdout;
  const [, scheduler, ...threads] = listing.trim().split('\n').map(Number);
  const helpers = threads.slice(0, V8_HELPERS);
  // The thread after the helpers only waits for the inspector's signal.
  const pool = threads.slice(V8_HELPERS + 1).slice(0, LIBUV_THREADS);
  return (
    rank(pid, 2) &&
    rank(scheduler, 2) &&
    helpers.every((thread) => confine(thread, FIRST_V8_CORE, CORES - 1) && rank(thread, 1)) &&
    pool.every((thread) => confine(thread, 0, FIRST_V8_CORE - 1))
  );
}
