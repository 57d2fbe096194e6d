import { spawn } from 'node:child_process';
import { once } from 'node:events';

/**
 * Waits for its input to close, which happens however this process ends (SIGKILL included), then
 * ends the group $1 and removes the files whose paths begin with $2.
 */
const REAPER = 'read -r _; kill -s KILL -- "-$1"; [ -z "$2" ] || rm -f -- "$2"*';

/**
 * Ties a detached child's process group to the life of this process. Returns a function that ends
 * the group at once, and resolves when its leftover files are gone.
 */
export function tieToThisProcess(groupId: number, leftoverPathPrefix = ''): () => Promise<void> {
  const reaper = spawn('/bin/sh', ['-c', REAPER, 'reaper', String(groupId), leftoverPathPrefix], {
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  const reaped = once(reaper, 'exit');
  return async () => {
    reaper.stdin.destroy();
    await reaped;
  };
}
