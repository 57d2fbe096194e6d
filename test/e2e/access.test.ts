import { readFileSync, writeFileSync } from 'node:fs';
import { AuthenticationError } from 'openai';
import { beforeAll, expect, it, onTestFinished } from 'vitest';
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
    args: ['--triton', triton.address, '--log-level', 'debug', '--admin-port', '0'],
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

it("shows a key its own token counts, and the admin port every key's", async () => {
  for (const key of ['wide', 'narrow']) {
    const options = { headers: { 'x-request-id': `spent-by-${key}` } };
    await as(`sk-${key}`).chat.completions.create({ ...chat, model: 'two' }, options);
    await gateway.settled(`spent-by-${key}`);
  }
  const spendersAt = async (origin) => {
    const text = await (await fetch(`${origin}/metrics`, { headers })).text();
    return new Set(text.match(/(?<=key=")\w+/g));
  };
  expect(await spendersAt(gateway.url)).toEqual(new Set(['wide']));
  const { admin_url: admin } = await gateway.waitForLog('listening');
  expect(await spendersAt(admin)).toEqual(new Set(['wide', 'narrow']));
});

it('shows the admin port to anyone, and generates there for no one', async () => {
  const { admin_url: admin } = await gateway.waitForLog('listening');
  for (const path of ['/', '/status', '/metrics', '/readyz']) {
    expect((await fetch(admin + path)).status, path).toBe(200);
  }
  const { paths }: any = await (await fetch(`${gateway.url}/openapi.json`, { headers })).json();
  const posts = Object.keys(paths).filter((path) => paths[path].post);
  expect(posts).toContain('/v1/chat/completions');
  for (const path of posts) {
    const init = { method: 'POST', headers, body: JSON.stringify(chat) };
    expect((await fetch(admin + path, init)).status, path).toBe(404);
  }
});

it.each([
  ['0.0.0.0', {}, true],
  ['0.0.0.0', { BREAKWATER_API_KEY: 'sk-a' }, false],
  ['localhost', {}, false],
])('on %s with %j, warns that it is open: %s', async (host, env, warns) => {
  const args = ['--triton', triton.address, '--host', host];
  const other = await startGateway({ args, env, waitForReady: false });
  onTestFinished(other.stop);
  await other.waitForLog('Triton is up');
  expect(other.output().includes('beyond loopback with no keys')).toBe(warns);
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

it('bounds the unknown fields of an object, and names the limit', async () => {
  const extras = (length) => Object.fromEntries(Array.from({ length }, (_, i) => [`x${i}`, 1]));
  expect((await post({ ...chat, ...extras(256) })).status).toBe(200);
  const past = await post({ ...chat, ...extras(257) });
  expect(past.status).toBe(400);
  expect(await past.text()).toContain('limit of 256 unknown fields');
});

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
