// Run as a child process: logs COUNT lines of about 1 kB, says so on stderr, and exits when its
// input closes.
import { createLogger } from '../../src/telemetry/logger.js';

const [count = '0', format] = process.argv.slice(2);
const logger = createLogger({ level: 'info', terminal: format === 'terminal' });

logger.debug({}, 'too quiet');
for (let index = 0; index < Number(count); index++) {
  logger.info({ index, padding: 'é'.repeat(500) }, 'numbered');
}
if (count === '0') {
  const cause = Object.assign(new Error('WRONGPASS'), { command: { args: ['hunter2'] } });
  const err = new Error('failed \x1b[2J', { cause });
  cause.cause = err;
  logger.error({ model: 'a\x1b]0;title\x07\r\nforged\u009b\u202e', err }, 'it\nbroke');
}
process.stderr.write('logged');
process.stdin.resume().on('end', () => {
  logger.flush();
  process.exit(0);
});
