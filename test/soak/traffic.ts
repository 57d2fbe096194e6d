/** One client of the soak: it does one of the things that clients do, and judges what it got. */
import { setTimeout as delay } from 'node:timers/promises';
import { type Script, script } from '../../testbed/stand-ins/script.js';
import { rawPost } from '../support/raw-client.js';

/** Each chunk repeats the model's name, so a long one fills the kernel's buffers in few tokens. */
export const BULKY = 'm'.repeat(20_000);
export const MODELS = ['ensemble', 'tokens', 'vllm'] as const;

/** More than are ever in flight, and few enough that warm-up fills the tokenizer's cache. */
const DISTINCT_ANSWERS = 64;

/** The errors that a replica's restart, or a full queue, may give. */
const EXPECTED_ERRORS = new Set([
  'backend_connection_lost',
  'backend_unavailable',
  'queue_timeout',
]);

/** A small seeded generator, so that a run can be repeated. */
export function seeded(seed: number) {
  return () => (seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) / 2 ** 32;
}

/** Returns the name of the outcome. One that starts with `WRONG` fails the soak. */
export async function behave(url: string, id: number, random: () => number): Promise<string> {
  const pick = <T>(values: readonly T[]) => values[Math.floor(random() * values.length)];
  const dice = random();
  const model = dice < 0.002 ? BULKY : pick(MODELS);
  const say = `Answer ${id % DISTINCT_ANSWERS} is ${model === 'ensemble' ? 'plain text' : '你好 🙂'}, then END and more.`;
  const stream = model === BULKY || random() < 0.7;
  const isChat = random() < 0.5;

  const send = (steps: Script, more: object = {}, stalled = false) => {
    const content = script({ say, ...steps });
    const prompt = isChat ? { messages: [{ role: 'user', content }] } : { prompt: content };
    const path = isChat ? '/v1/chat/completions' : '/v1/completions';
    return rawPost(url + path, { model, stream, ...prompt, ...more }, { stalled });
  };
  const leave = (client: Client) => client.hangUp(pick(['fin', 'reset'] as const));

  if (model === BULKY) {
    const client = send({ repeat: 25 }, {}, true);
    await delay(random() * 3000);
    client.resume();
    return `stalled reader: ${await judge(client, say.repeat(25), true)}`;
  }
  if (dice < 0.15) {
    const client = send({ tokensPerSecond: 200, prefillMs: pick([0, 5, 20]) });
    await delay(random() * 60);
    leave(client);
    return 'hang-up at a random moment';
  }
  if (dice < 0.3) {
    const client = send({ tokensPerSecond: 500 }, { stream: true, n: pick([1, 1, 2]) });
    await client.tokens(1 + Math.floor(random() * 12)).catch(() => undefined);
    leave(client);
    return 'hang-up mid-stream';
  }
  if (dice < 0.31) {
    // It may still be whole: an answer that moves to another replica is not failed there.
    const outcome = await judge(send({ failAfter: pick([0, 3]) }), say);
    return outcome === 'WRONG error: backend_error' ? 'scripted engine error' : outcome;
  }
  if (dice < 0.4) return judge(send({}, { stop: 'END' }), say.slice(0, say.indexOf('END')));
  return judge(send({ tokensPerSecond: pick([undefined, 1000]) }), say);
}

type Client = ReturnType<typeof rawPost>;

async function judge(client: Client, expected: string, mayBeDropped = false): Promise<string> {
  const response = await client.response();
  await client.ended;
  client.socket.destroy();
  const { sse } = client;
  const json = response.headers['content-type']?.includes('json') && JSON.parse(client.body());
  const error = json ? json.error : sse.error;
  if (error) return `${EXPECTED_ERRORS.has(error.code) ? '' : 'WRONG '}error: ${error.code}`;
  if (!json && !sse.done)
    return mayBeDropped && !response.complete ? 'dropped' : 'WRONG: cut short';
  const text = json ? (json.choices[0].text ?? json.choices[0].message.content) : sse.text;
  return text === expected
    ? 'complete and correct'
    : `WRONG text: '${text.slice(0, 80)}' for '${expected.slice(0, 80)}'`;
}
