import { pino } from 'pino';
import type { Logger, LogLevel } from '../core/logger.js';
import { LogOutput } from './log-output.js';
import { readableLine } from './readable-line.js';

const MAX_CAUSES = 4;

/** Logs to stdout. Call `flush` just before exiting: it waits briefly for a slow reader. */
export function createLogger(options: {
  level: LogLevel;
  terminal: boolean;
}): Logger & { flush(): void } {
  const output = new LogOutput((lines) =>
    logger.warn({ lines }, 'log lines were dropped because nothing was reading stdout'),
  );
  const logger = pino(
    {
      level: options.level,
      base: null,
      timestamp: pino.stdTimeFunctions.isoTime,
      formatters: { level: (level) => ({ level }) },
      serializers: { err: (thrown: unknown) => describeError(thrown, MAX_CAUSES) },
    },
    { write: (line) => output.write(options.terminal ? readableLine(line) : line) },
  );
  return {
    debug: logger.debug.bind(logger),
    info: logger.info.bind(logger),
    warn: logger.warn.bind(logger),
    error: logger.error.bind(logger),
    flush: () => output.flush(),
  };
}

/** pino's serializer copies every property, and a Redis error carries its command's arguments. */
function describeError(thrown: unknown, causesLeft: number): object {
  if (!(thrown instanceof Error)) {
    return { message: typeof thrown === 'string' ? thrown : `a thrown ${typeof thrown}` };
  }
  const { name, message, code, stack, cause } = thrown as NodeJS.ErrnoException;
  const hasCause = cause !== undefined && causesLeft > 0;
  return {
    type: name,
    message,
    code,
    stack,
    cause: hasCause ? describeError(cause, causesLeft - 1) : undefined,
  };
}
