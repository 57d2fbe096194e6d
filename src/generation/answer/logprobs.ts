import type { Logprob, TokenLogprob } from '../../core/answer.js';
import type { BackendLogprob } from '../../core/backend.js';
import type { Tokenizer } from '../../text/tokenizer.js';

/** What OpenAI gives for an impossible token, since JSON has no infinity. */
const LOWEST_LOGPROB = -9999;

export function describeLogprob(
  entry: BackendLogprob,
  alternatives: number,
  tokenizer: Tokenizer | undefined,
): TokenLogprob {
  const describe = ({ id, text = '', logprob }: BackendLogprob): Logprob => {
    const bytes = Buffer.from(
      id !== undefined && tokenizer ? tokenizer.tokenBytes(id) : Buffer.from(text),
    );
    return {
      token: bytes.toString(),
      bytes: [...bytes],
      logprob: logprob > LOWEST_LOGPROB ? logprob : LOWEST_LOGPROB,
    };
  };
  return {
    ...describe(entry),
    alternatives: (entry.alternatives ?? []).slice(0, alternatives).map(describe),
  };
}
