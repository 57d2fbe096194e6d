/** Loaded into the gateway: on SIGUSR2 it logs the memory that a full collection leaves. */
import { setImmediate as nextTurn } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';

setFlagsFromString('--expose-gc');
const collect = runInNewContext('gc');
let probe = 0;

process.on('SIGUSR2', async () => {
  // Buffers are freed a turn after the collection that finds them dead.
  for (let round = 0; round < 3; round++) await nextTurn(collect());
  const { heapUsed, external, rss } = process.memoryUsage();
  const sockets = process.getActiveResourcesInfo().filter((kind) => kind === 'TCPSocketWrap');
  const line = {
    msg: 'memory',
    probe: ++probe,
    live: heapUsed + external,
    rss,
    sockets: sockets.length,
  };
  process.stderr.write(`${JSON.stringify(line)}\n`);
});
