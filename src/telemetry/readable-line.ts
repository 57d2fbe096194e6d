interface LogRecord {
  readonly time: string;
  readonly level: string;
  readonly msg: string;
  readonly err?: { readonly stack?: unknown; readonly cause?: unknown };
  readonly [field: string]: unknown;
}

/** What can move the cursor, start a line or reorder the text around it. */
const ACTIVE_CHARACTERS = /[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}]/gu;
const BARE_VALUE = /^[^\s"=]+$/;

/** Turns one of pino's JSON lines into one for a person. Only a stack trace takes more lines. */
export function readableLine(json: string): string {
  const { time, level, msg, ...fields } = JSON.parse(json) as LogRecord;
  const traces: string[] = [];
  while (typeof fields.err?.stack === 'string') {
    traces.push(...fields.err.stack.split('\n').map((line) => `    ${line}`));
    fields.err = fields.err.cause as LogRecord['err'];
  }
  const pairs = Object.entries(fields)
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) => ` ${name}=${show(value)}`);
  const clock = new Date(time).toTimeString().slice(0, 'HH:MM:SS'.length);
  const heading = `${clock} ${level.toUpperCase().padEnd(5)} ${msg}`;
  const first = pairs.length > 0 ? `${heading} ${pairs.join('')}` : heading;
  return `${[first, ...traces].map(inert).join('\n')}\n`;
}

function show(value: unknown): string {
  return typeof value === 'string' && BARE_VALUE.test(value) ? value : JSON.stringify(value);
}

function inert(text: string): string {
  return text.replace(
    ACTIVE_CHARACTERS,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}
