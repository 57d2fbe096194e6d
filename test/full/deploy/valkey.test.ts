import { beforeAll, expect, it } from 'vitest';
import { freePort } from '../../../testbed/free-port.js';
import { scratchFolder } from '../../../testbed/scratch.js';
import { startSimulator } from '../../../testbed/simulator/simulator.js';
import { DEFAULT_ANSWER } from '../../../testbed/stand-ins/script.js';
import { writeCertificates } from '../../config/certificates.js';
import { startGateway } from '../../support/gateway.js';
import { startRedis } from '../../support/redis.js';

let gateways;

// As a hosted service is set up: TLS, a user of its own, and a password with punctuation.
beforeAll(async () => {
  const folder = scratchFolder();
  const { ca, server } = writeCertificates(folder.path);
  const port = await freePort();
  const options = [
    ...['--tls-port', `${port}`, '--tls-auth-clients', 'no'],
    ...['--tls-cert-file', server.cert, '--tls-key-file', server.key],
    ...['--user', 'default', 'off'],
    ...['--user', 'gateway', 'on', '>p@ss/word', '~breakwater:*', '&breakwater:*', '+@all'],
  ];
  const [valkey, triton] = await Promise.all([
    startRedis(options, 'valkey-server'),
    startSimulator(),
  ]);
  const keys = [
    { name: 'few', key: 'few', requests_per_minute: 5 },
    { name: 'many', key: 'many', tokens_per_minute: 10_000, concurrent_requests: 2 },
  ];
  const env = {
    BREAKWATER_REDIS: `rediss://gateway:p%40ss%2Fword@127.0.0.1:${port}/3`,
    NODE_EXTRA_CA_CERTS: ca.cert,
  };
  const serve = () => startGateway({ config: { triton: triton.address, keys }, env });
  gateways = await Promise.all([serve(), serve()]);
  await Promise.all(gateways.map((gateway) => gateway.waitForLog('Connected to Redis')));
  return () =>
    Promise.all([...gateways, triton, valkey].map((part) => part.stop())).finally(folder.remove);
});

const client = (turn, apiKey) => gateways[turn % 2].client.withOptions({ apiKey });

it('two gateways on a Valkey behind TLS admit exactly the limit between them', async () => {
  const results = await Promise.allSettled(
    Array.from({ length: 20 }, (_, turn) =>
      client(turn, 'few').completions.create({ model: 'ensemble', prompt: 'Hi' }),
    ),
  );
  const refusals = results.filter((result) => result.status === 'rejected');
  expect(refusals.map(({ reason }) => reason.status)).toEqual(Array(15).fill(429));
});

it('they share stored responses, tokens and seats too', async () => {
  const { id } = await client(0, 'many').responses.create({ model: 'ensemble', input: 'Hi' });
  expect((await client(1, 'many').responses.retrieve(id)).output_text).toBe(DEFAULT_ANSWER);
  for (const gateway of gateways) expect(gateway.output()).not.toMatch(/gateway alone|p%40ss|p@ss/);
});
