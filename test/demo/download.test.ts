import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';

import { beforeEach, expect, onTestFinished, test, vi } from 'vitest';

import { downloadModel } from '../../demo/download.js';
import { cachePath } from '../../testbed/cache.js';
import { scratchFolder } from '../../testbed/scratch.js';

const CONTENT = 'the weights';
const MODEL = {
  id: 'owner/model',
  name: 'model',
  commit: 'abc',
  sha256ByPath: { 'onnx/model.onnx': createHash('sha256').update(CONTENT).digest('hex') },
};

beforeEach(() => {
  const cache = scratchFolder();
  vi.stubEnv('XDG_CACHE_HOME', cache.path);
  vi.stubEnv('HF_TOKEN', 'token');
  vi.stubEnv('no_proxy', '127.0.0.1');
  return () => {
    vi.unstubAllEnvs();
    cache.remove();
  };
});

async function serve(listener: RequestListener) {
  const requests: { url?: string; authorization?: string }[] = [];
  const server = createServer(({ url, headers }) =>
    requests.push({ url, authorization: headers.authorization }),
  );
  await once(server.on('request', listener).listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, requests };
}

async function serveHub(listener: RequestListener) {
  const hub = await serve(listener);
  vi.stubEnv('HF_ENDPOINT', `${hub.url}/`);
  return hub;
}

const contentOf = (folder: string) => readFileSync(join(folder, 'model.onnx'), 'utf8');

test('a file is fetched once, through a redirect that does not get the token', async () => {
  const storage = await serve((_, response) => response.end(CONTENT));
  const hub = await serveHub((_, response) =>
    response.writeHead(302, { location: `${storage.url}/blob` }).end(),
  );

  const folders = await Promise.all([downloadModel(MODEL), downloadModel(MODEL)]);
  folders.push(await downloadModel(MODEL));

  expect(folders.map(contentOf)).toEqual([CONTENT, CONTENT, CONTENT]);
  expect(hub.requests).toEqual([
    { url: '/owner/model/resolve/abc/onnx/model.onnx', authorization: 'Bearer token' },
  ]);
  expect(storage.requests).toEqual([{ url: '/blob' }]);
});

test('a broken transfer is tried again', async () => {
  const hub = await serveHub((_, response) => {
    response.setHeader('content-length', CONTENT.length);
    if (hub.requests.length > 1) response.end(CONTENT);
    else response.write('the', () => response.destroy());
  });
  expect(contentOf(await downloadModel(MODEL))).toBe(CONTENT);
  expect(hub.requests).toHaveLength(2);
});

test.each([
  [200, /model\.onnx: its SHA-256 is \w+, and should be/, 1],
  [404, /the hub answered 404.*HF_ENDPOINT/, 1],
  [503, /the hub answered 503/, 3],
])(
  'other bytes with status %i are refused, and nothing is kept',
  async (status, message, tries) => {
    const hub = await serveHub((_, response) => response.writeHead(status).end('something else'));
    await expect(downloadModel(MODEL)).rejects.toThrow(message);
    expect(hub.requests).toHaveLength(tries);
    expect(readdirSync(cachePath(), { recursive: true }).sort()).toEqual(['models', 'unfinished']);
  },
);
