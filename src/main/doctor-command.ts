import { createReadStream } from 'node:fs';
import { ConfigError } from '../config/config-error.js';
import { messageOf } from '../core/errors.js';
import type { Finding } from '../core/finding.js';
import type { Logger } from '../core/logger.js';
import { DOCTOR_USAGE, type Examination, parseCall, WrongCall } from '../doctor/call.js';
import { examineLog } from '../doctor/log/examine-log.js';
import { inert, inOrder, jsonReport, textReport } from '../doctor/report.js';
import { examineRepository } from '../doctor/repository/examine-repository.js';

const FOUND_ERRORS = 1;
const WRONG_CALL = 2;
const INTERRUPTED = 130;
/** For the replies to stop requests, once all that is left besides them is a stalled stream. */
const STALLED_EXIT_MS = 1000;

interface Outcome {
  readonly findings: readonly Finding[];
  readonly interrupted?: boolean;
  /** How long the process may stay for streams that are still open. */
  readonly lingerMs?: number;
}

export async function runDoctor(args: string[]): Promise<number> {
  // A reader such as `head` may leave early, and an unhandled EPIPE would cut open streams.
  for (const stream of [process.stdout, process.stderr]) stream.on('error', () => undefined);
  try {
    const call = parseCall(args);
    if (call === 'help') {
      process.stdout.write(DOCTOR_USAGE);
      return 0;
    }
    const { findings, interrupted, lingerMs } = await examine(call.examination);
    const report = (call.json ? jsonReport : textReport)(inOrder(findings));
    await new Promise((resolve) => process.stdout.write(report, resolve));
    const hasErrors = findings.some(({ severity }) => severity === 'error');
    const status = interrupted ? INTERRUPTED : hasErrors ? FOUND_ERRORS : 0;
    if (lingerMs !== undefined) setTimeout(() => process.exit(status), lingerMs).unref();
    return status;
  } catch (thrown) {
    if (!(thrown instanceof WrongCall || thrown instanceof ConfigError)) throw thrown;
    for (const line of thrown.message.split('\n')) tell(line);
    return WRONG_CALL;
  }
}

async function examine(examination: Examination): Promise<Outcome> {
  if (examination.kind === 'triton') return examineLive(examination);
  const { path } = examination;
  try {
    if (examination.kind === 'repository') {
      return { findings: examineRepository(path, examination.release) };
    }
    if (path !== '-') return { findings: await examineLog(createReadStream(path), path) };
    if (process.stdin.isTTY) tell('Paste the log, then press Ctrl-D.');
    return { findings: await examineLog(process.stdin) };
  } catch (thrown) {
    // The file system and zlib give their errors a code. Any other is the doctor's own fault.
    if (!(thrown instanceof Error && 'code' in thrown)) throw thrown;
    const wanted = examination.kind === 'log' ? 'a log file' : 'a folder of models';
    throw new WrongCall(`Cannot read ${path} as ${wanted}: ${messageOf(thrown)}`);
  }
}

/** gRPC and the tokenizers are loaded only here, so that reading a log starts quickly. */
async function examineLive(
  examination: Extract<Examination, { kind: 'triton' }>,
): Promise<Outcome> {
  const { loadSettings } = await import('../config/load.js');
  const { examineTriton } = await import('../doctor/live/examine-triton.js');
  const settings = loadSettings(examination.settingArgs, process.env);
  const interruption = new AbortController();
  const guardStreams = (): AbortSignal => {
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
      process.on(signal, () => {
        tell('Waiting for the test generation to end, because leaving now could crash Triton.');
        interruption.abort();
      });
    }
    return interruption.signal;
  };
  const findings = await examineTriton({
    settings,
    logger: PROGRESS,
    guardStreams: examination.generates ? guardStreams : undefined,
  });
  const stalled = findings.some(({ id }) => id === 'generation-stalled');
  const lingerMs = stalled ? STALLED_EXIT_MS : settings.timeouts.drainMs;
  return { findings, interrupted: interruption.signal.aborted, lingerMs };
}

const tellWithFields: Logger['info'] = (fields, message) => {
  const values = Object.values(fields).filter((value) => typeof value === 'string');
  tell([message, ...values].join(': '));
};
const PROGRESS: Logger = {
  debug: () => undefined,
  info: tellWithFields,
  warn: tellWithFields,
  error: tellWithFields,
};

function tell(line: string): void {
  process.stderr.write(`${inert(line)}\n`);
}
