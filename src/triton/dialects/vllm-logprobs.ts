import type { BackendLogprob } from '../../core/backend.js';

interface Candidate {
  readonly logprob: number;
  readonly decoded_token: string | null;
}

/** OpenAI's stand-in for the logarithm of zero. */
const IMPOSSIBLE = '-9999';

/** Reads vLLM's list of `{token id: candidate}`, one for each new token. */
export function parseLogprobs(json: string, alternatives: number): BackendLogprob[] {
  // Only its place at the front marks the sampled token, and JSON.parse sorts integer keys.
  // Neither pattern can match inside a string, where a quote is escaped.
  const ordered = json
    .replace(/"(\d+)":\s*\{/g, '"#$1":{')
    .replace(/"logprob":\s*(-Infinity|NaN)/g, `"logprob":${IMPOSSIBLE}`);
  const positions = JSON.parse(ordered) as Record<string, Candidate>[] | null;
  return (positions ?? []).flatMap((position) => {
    const candidates = Object.entries(position).map(([key, { logprob, decoded_token }]) => ({
      id: Number(key.slice(1)),
      text: decoded_token ?? undefined,
      logprob,
    }));
    const [sampled] = candidates;
    if (!sampled) return [];
    candidates.sort((a, b) => b.logprob - a.logprob);
    return { ...sampled, alternatives: candidates.slice(0, alternatives) };
  });
}
