import { gzipSync } from 'node:zlib';
import { examineLog } from '../../src/doctor/log/examine-log.js';
import { inOrder } from '../../src/doctor/report.js';

type Form = (log: string) => string | Buffer;

const eachLine =
  (change: (line: string) => string) =>
  (log: string): string =>
    log.split('\n').map(change).join('\n');
const prefixed = (prefix: string) => eachLine((line) => prefix + line);
const utf16 = (text: string) => Buffer.from(text, 'utf16le');
const crlf = (log: string) => log.replaceAll('\n', '\r\n');

/** Ways of saving a log that keep each line's number. */
export const NUMBERED_FORMS: Record<string, Form> = {
  plain: (log) => log,
  'docker compose': prefixed('triton-1  | '),
  'docker compose in colour, with times': prefixed(
    '\x1b[36mtriton-1  | \x1b[0m2025-03-04T05:06:07.123456789Z ',
  ),
  "Docker's JSON file": eachLine((line) => JSON.stringify({ log: `${line}\n`, stream: 'stderr' })),
  'kubectl --prefix --timestamps': prefixed('[pod/llm-0/triton] 2025-03-04T05:06:07.123456789Z '),
  "a node's container log": prefixed('2025-03-04T05:06:07.123456789+01:00 stderr F '),
  journalctl: prefixed('Mar  4 05:06:07 gpu-1 tritonserver[812]: '),
  'mpirun --tag-output': prefixed('[1,0]<stderr>:'),
  'srun --label': prefixed(' 3: '),
  'MPI inside Compose': prefixed('triton-1  | [1,1]<stdout>: '),
  colours: eachLine((line) => `\x1b[1;31m${line}\x1b[0m`),
  'colours spelt out': eachLine((line) => `^[[31m${line}^[[0m`),
  'a Markdown quotation': prefixed('> '),
  CRLF: crlf,
  CR: (log) => log.replaceAll('\n', '\r'),
  'UTF-8 with a BOM': (log) => `\uFEFF${log}`,
  'UTF-16 from PowerShell': (log) => utf16(`\uFEFF${crlf(log)}`),
  'UTF-16 without a BOM': utf16,
  'UTF-16, big-endian': (log) => utf16(`\uFEFF${log}`).swap16(),
  gzip: (log) => gzipSync(log),
};

export const FORMS: Record<string, Form> = {
  ...NUMBERED_FORMS,
  'lines run together': (log) => log.replaceAll('\n', ' '),
  'lines run together with nothing between': (log) => log.replaceAll('\n', ''),
  'Compose lines run together': (log) => prefixed('triton-1  | ')(log).replaceAll('\n', ' '),
  'blank lines between': (log) => log.replaceAll('\n', '\n\n'),
  'a restart loop': (log) => `${log}\n`.repeat(3),
};

/** Reads a log in chunks of an odd size, which cut characters and line endings in two. */
export async function findingsIn(log: string | Buffer, chunkBytes = 61) {
  const bytes = Buffer.from(log);
  async function* chunks() {
    for (let at = 0; at < bytes.length; at += chunkBytes) yield bytes.subarray(at, at + chunkBytes);
  }
  return inOrder(await examineLog(chunks()));
}

export async function idsIn(log: string | Buffer) {
  return (await findingsIn(log)).map(({ id }) => id);
}
