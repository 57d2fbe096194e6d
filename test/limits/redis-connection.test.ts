import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { createServer } from 'node:tls';
import { beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { connectRedis } from '../../src/main/redis.js';
import { freePort } from '../../testbed/free-port.js';
import { scratchFolder } from '../../testbed/scratch.js';
import { writeCertificates } from '../config/certificates.js';
import { redisMissing, startRedis } from '../support/redis.js';
import { recordingLogger } from './recording-logger.js';

async function connect(url) {
  const logger = recordingLogger();
  const redis = await connectRedis(url, logger);
  onTestFinished(() => redis.disconnect());
  return logger.lines;
}

describe.skipIf(redisMissing)('a Redis that refuses the gateway', () => {
  let plain, tls;
  beforeAll(async () => {
    const folder = scratchFolder();
    const { server } = writeCertificates(folder.path);
    tls = await freePort();
    const redis = await startRedis([
      ...['--requirepass', 'zebra', '--tls-port', `${tls}`, '--tls-auth-clients', 'no'],
      ...['--tls-cert-file', server.cert, '--tls-key-file', server.key],
    ]);
    plain = redis.port;
    return () => redis.stop().finally(folder.remove);
  });

  it.each([
    ['no password', () => `redis://127.0.0.1:${plain}`, /PASSWORD@HOST/],
    ['a wrong password', () => `redis://:zebras@127.0.0.1:${plain}`, /PASSWORD@HOST/],
    ['a missing database', () => `redis://:zebra@127.0.0.1:${plain}/99`, /database 0 is used/],
    ['no TLS', () => `redis://:zebra@127.0.0.1:${tls}`, /rediss:\/\/ with TLS/],
    ['an unknown authority', () => `rediss://:zebra@127.0.0.1:${tls}`, /NODE_EXTRA_CA_CERTS/],
  ])('for %s is logged with the fix, and without the password', async (_, url, fix) => {
    const lines = await connect(url());
    await expect.poll(() => lines[0]?.fix, { timeout: 10_000 }).toMatch(fix);
    expect(JSON.stringify(lines)).not.toContain('zebra');
  });
});

it('sends a TLS server the name that it dialled', async () => {
  const names: string[] = [];
  const server = createServer({
    SNICallback(name, done) {
      names.push(name);
      done(new Error('Only the name matters here.'));
    },
  });
  await once(server.listen(0, 'localhost'), 'listening');
  onTestFinished(() => void server.close());
  await connect(`rediss://localhost:${(server.address() as AddressInfo).port}`);
  await expect.poll(() => names[0], { timeout: 10_000 }).toBe('localhost');
});
