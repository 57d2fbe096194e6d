import { readFileSync, writeFileSync } from 'node:fs';
import { AuthenticationError } from 'openai';
import { beforeAll, expect, it } from 'vitest';
import { startSimulator } from '../../testbed/simulator/simulator.js';
import { script } from '../../testbed/stand-ins/script.js';
import { startGateway } from '../support/gateway.js';
import { rawPost } from '../support/raw-client.js';

const limits = { body_bytes: 20_000, nesting: 8, messages: 3, stop_strings: 2, choices: 2 };
const headers = { authorization: 'Bearer sk-wide' };
const hello = { role: 'user', content: 'Hello' } as const;
const chat = { model: 'one', messages: [hello], max_tokens: 1 };
let triton, gateway;

beforeAll(async () => {
  triton = await startSimulator();
  gateway = await startGateway({
    args: ['--triton', triton.address, '--log-level', 'debug'],
    apiKey: 'sk-wide',
    config: {
      models: { one: { model: 'ensemble' }, two: { model: 'ensemble' } },
      keys: [
        { name: 'wide', key: 'sk-wide' },
        { name: 'narrow', key: 'sk-narrow', models: ['two'] },
        { name: 'rotated', key: 'sk-old' },
      ],
      limits,
      timeouts: { upload_seconds: 1 },
    },
  });
  return () => Promise.all([gateway.stop(), triton.stop()]);
});

const as = (apiKey) => gateway.client.withOptions({ apiKey });
const post = (body, init = {}) =>
  fetch(`${gateway.url}/v1/chat/completions`, {
    method: 'POST',
    headers,
    body: JSON.stringify(body),
    ...init,
  });

it("gives a wrong key the SDK's authentication error", async () => {
  const error = await as('sk-wrong')
    .chat.completions.create(chat)
    .catch((thrown) => thrown);
  expect(error).toBeInstanceOf(AuthenticationError);
  expect(error.code).toBe('invalid_api_key');
});

it('refuses a keyless request before its body has arrived', async () => {
  const client = rawPost(`${gateway.url}/v1/chat/completions`, chat, { uploadBytes: 5 });
  expect((await client.response()).statusCode).toBe(401);
  client.hangUp();
});

it('hides the models that a key may not use', async () => {
  const narrow = as('sk-narrow');
  expect((await narrow.models.list()).data.map(({ id }) => id)).toEqual(['two']);
  const hidden = { status: 404, code: 'model_not_found' };
  await expect(narrow.models.retrieve('one')).rejects.toMatchObject(hidden);
  await expect(narrow.chat.completions.create(chat)).rejects.toMatchObject(hidden);
  await expect(narrow.completions.create({ model: 'ensemble', prompt: 'a' })).rejects.toMatchObject(
    hidden,
  );
  expect((await narrow.chat.completions.create({ ...chat, model: 'two' })).model).toBe('two');
});

it('rotates a key under a running stream, and survives a bad reload', async () => {
  const prompt = script({ tag: 'rotation', say: 'one two three four', pauseAfter: 2 });
  const stream = rawPost(
    `${gateway.url}/v1/completions`,
    { model: 'one', prompt, stream: true },
    { headers: { authorization: 'Bearer sk-old' } },
  );
  await stream.tokens(1);

  const rotated = readFileSync(gateway.configFile, 'utf8').replace('sk-old', 'sk-new');
  writeFileSync(gateway.configFile, rotated);
  await gateway.waitForLog(({ msg }) => msg.startsWith('Reloaded the keys'));
  await expect(as('sk-old').models.list()).rejects.toMatchObject({ status: 401 });

  writeFileSync(gateway.configFile, rotated.replace('sk-new', '"sk-new'));
  gateway.kill('SIGHUP');
  await gateway.waitForLog(({ msg }) => msg.startsWith('Could not reload the keys'));
  expect((await as('sk-new').models.list()).data).toHaveLength(2);

  triton.resume('rotation');
  await stream.ended;
  expect(stream.sse).toMatchObject({ text: 'one two three four', done: true });
  expect(gateway.output()).not.toMatch(/sk-(wide|narrow|old|new|wrong)/);
});

const nested = (depth) => (depth === 0 ? 1 : { a: nested(depth - 1) });
const padded = (bytes) => {
  const body = (content) => ({ ...chat, messages: [{ ...hello, content }] });
  return body('a '.repeat(bytes).slice(0, bytes - JSON.stringify(body('')).length));
};

it.each([
  ['body_bytes', 413, padded],
  ['nesting', 400, (depth) => ({ ...chat, chat_template_kwargs: nested(depth - 1) })],
  ['messages', 400, (count) => ({ ...chat, messages: Array(count).fill(hello) })],
  ['stop_strings', 400, (count) => ({ ...chat, stop: ['x', 'y', 'z'].slice(0, count) })],
  ['choices', 400, (n) => ({ ...chat, n })],
])(
  'serves a request at limits.%s, and names the limit just past it',
  async (name, status, bodyOf) => {
    const at = await post(bodyOf(limits[name]));
    expect(await at.json()).toHaveProperty('choices');
    const past = await post(bodyOf(limits[name] + 1));
    expect(past.status).toBe(status);
    expect(((await past.json()) as any).error.message).toContain(`limits.${name}`);
  },
);

it('bounds a body that does not declare its length', async () => {
  const body = new Blob([JSON.stringify(padded(limits.body_bytes + 1))]).stream();
  expect((await post({}, { body, duplex: 'half' })).status).toBe(413);
});

it('ends an upload that stalls, and names the limit', async () => {
  const client = rawPost(`${gateway.url}/v1/chat/completions`, chat, { headers, uploadBytes: 5 });
  await client.ended;
  expect((await client.response()).statusCode).toBe(408);
  expect(client.body()).toContain('timeouts.upload_seconds');
});
