import type { BackendModel, BackendRequest } from '../../core/backend.js';
import type { Finding } from '../../core/finding.js';
import { findingOf } from '../../diagnosis/finding-of.js';
import type { RuleName } from '../../diagnosis/rules.js';
import type { Tokenizer } from '../../text/tokenizer.js';
import type { Trial } from './trial.js';

/** Speculative decoding puts a few tokens in a response. More than this is a burst. */
const BURST_TOKENS = 6;
/** No engine is this fast, so responses this close together after a wait were held back. */
const HELD_BACK = { gapMs: 0.5, waitMs: 1000, responses: 8 };
/** A stop needs a round trip. An answer that ends sooner says nothing about it. */
const STOP_TRAVEL_MS = 200;
const LATE_STOP = { ms: 3000, responses: 16 };

export interface Verdict {
  readonly findings: readonly Finding[];
  /** What happened, for the description of how the model is served. */
  readonly notes: readonly string[];
}

export interface TrialContext {
  readonly name: string;
  readonly backend: BackendModel;
  readonly request: BackendRequest;
  readonly tokenizer: Tokenizer | undefined;
  /** Asked only after a lost connection. */
  readonly stillAnswers: () => Promise<boolean>;
}

export async function judge(trial: Trial, context: TrialContext): Promise<Verdict> {
  const { name, backend, request } = context;
  const finding = (rule: RuleName, text: string): Finding =>
    findingOf(rule, { models: [name], evidence: [{ text }], engine: backend.engine });
  const failed = (cause: Finding): Verdict => ({
    findings: [{ ...cause, severity: 'error', models: [name] }],
    notes: [`Test generation: failed (${cause.id}).`],
  });

  const { error, responses, endMs } = trial;
  if (error?.code === 'backend_connection_lost') {
    const lost = `The connection was lost during the test generation on '${name}'`;
    return (await context.stillAnswers())
      ? failed(finding('connection-lost', `${lost}.`))
      : failed(finding('server-crash/request', `${lost}, and Triton no longer answers.`));
  }
  if (error)
    return failed(error.details.finding ?? finding('test-generation-failed', error.message));
  if (trial.stalled) {
    const text = `'${name}' sent ${counted(responses.length, 'response')}, and had not ended after ${Math.round(endMs / 1000)} s.`;
    return failed(finding('generation-stalled', text));
  }
  const [first] = responses;
  if (!first) return failed(finding('test-generation-failed', 'It ended without any output.'));

  const tokens = await tokensIn(trial, context.tokenizer);
  const pace = `${counted(tokens, 'token')} in ${counted(responses.length, 'response')}, the first after ${Math.round(first.atMs)} ms`;
  const stop = stopVerdict(trial, tokens >= request.maxTokens, request);
  return {
    findings: [
      ...(request.stream && isBursty(trial, tokens)
        ? [
            finding(
              'tokens-not-streamed',
              `'${name}' sent ${pace}, the last after ${Math.round(endMs)} ms.`,
            ),
          ]
        : []),
      ...(stop?.ignored ? [finding('stop-ignored', `'${name}' ${stop.text}.`)] : []),
    ],
    notes: [`Test generation: ${pace}.`, ...(stop ? [`Stop request: it ${stop.text}.`] : [])],
  };
}

/** Counted where that is possible. Otherwise a word, or a response, is at least one token. */
async function tokensIn({ responses }: Trial, tokenizer: Tokenizer | undefined): Promise<number> {
  const reported = responses.reduce(
    (sum, { ids, newTokens }) => sum + (ids?.length ?? newTokens ?? 0),
    0,
  );
  if (reported > 0) return reported;
  const text = responses.map((response) => response.text ?? '').join('');
  const pieces = (await tokenizer?.encode(text)) ?? text.match(/\S+/g) ?? [];
  return Math.max(pieces.length, responses.length);
}

function isBursty({ responses }: Trial, tokens: number): boolean {
  if (tokens >= BURST_TOKENS * responses.length) return true;
  const firstMs = responses[0]?.atMs ?? 0;
  const gapMs = ((responses.at(-1)?.atMs ?? 0) - firstMs) / responses.length;
  return (
    responses.length >= HELD_BACK.responses && firstMs > HELD_BACK.waitMs && gapMs < HELD_BACK.gapMs
  );
}

function stopVerdict(
  { stop, responses, endMs }: Trial,
  reachedLimit: boolean,
  { sampling }: BackendRequest,
): { readonly ignored: boolean; readonly text: string } | undefined {
  if (!stop) return undefined;
  const ms = Math.round(endMs - stop.atMs);
  const more = responses.length - stop.afterResponses;
  const after = `${counted(more, 'response')} and ${ms} ms after the stop`;
  if (reachedLimit && ms < STOP_TRAVEL_MS) {
    return { ignored: false, text: 'finished too soon to show whether a stop works' };
  }
  if (reachedLimit || (ms > LATE_STOP.ms && more > LATE_STOP.responses)) {
    return { ignored: true, text: `went on for ${after}` };
  }
  const couldEndItself = !sampling.ignoreEos && sampling.minTokens === undefined;
  return { ignored: false, text: `${couldEndItself ? 'stopped or finished' : 'stopped'} ${after}` };
}

function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}
