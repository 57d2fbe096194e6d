import { spawn } from 'node:child_process';
import { generateKeyPairSync, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Agent, fetch } from 'undici';
import { vi } from 'vitest';
import { freePort } from '../../../testbed/free-port.js';
import { tieToThisProcess } from '../../../testbed/process-group.js';
import { scratchFolder } from '../../../testbed/scratch.js';

/** A real kube-apiserver over a real etcd, on loopback. It has no nodes, so nothing is run. */
export async function startApiServer() {
  const folder = scratchFolder();
  const file = (name) => join(folder.path, name);
  const token = randomUUID();
  const { privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
  await writeFile(file('accounts.key'), privateKey.export({ type: 'pkcs1', format: 'pem' }));
  await writeFile(file('tokens.csv'), `${token},admin,1,system:masters\n`);
  const etcd = `http://127.0.0.1:${await freePort()}`;
  const peers = `http://127.0.0.1:${await freePort()}`;
  const port = await freePort();

  let log = '';
  const launch = async (program, args) => {
    const child = spawn(program, args, { detached: true, stdio: ['ignore', 'ignore', 'pipe'] });
    await once(child, 'spawn');
    child.stderr.on('data', (text) => (log = (log + text).slice(-4000)));
    const exited = once(child, 'exit');
    const end = tieToThisProcess(child.pid!);
    return () => Promise.all([end(), exited]);
  };
  const stops = [
    await launch('etcd', [
      `--data-dir=${file('etcd')}`,
      `--listen-client-urls=${etcd}`,
      `--advertise-client-urls=${etcd}`,
      `--listen-peer-urls=${peers}`,
      `--initial-advertise-peer-urls=${peers}`,
      `--initial-cluster=default=${peers}`,
      '--unsafe-no-fsync',
    ]),
    await launch('kube-apiserver', [
      `--etcd-servers=${etcd}`,
      '--bind-address=127.0.0.1',
      '--advertise-address=127.0.0.1',
      '--endpoint-reconciler-type=none',
      `--secure-port=${port}`,
      `--cert-dir=${folder.path}`,
      `--token-auth-file=${file('tokens.csv')}`,
      '--service-account-issuer=https://kubernetes.default.svc',
      `--service-account-key-file=${file('accounts.key')}`,
      `--service-account-signing-key-file=${file('accounts.key')}`,
      '--service-cluster-ip-range=10.0.0.0/24',
      // No controller runs to create the default account.
      '--disable-admission-plugins=ServiceAccount',
    ]),
  ];

  const server = `https://127.0.0.1:${port}`;
  let dispatcher: Agent | undefined;
  /** Reads, or creates `object`. An unknown field is an error. */
  async function request(path: string, object?: object) {
    const response = await fetch(`${server}${path}?fieldValidation=Strict`, {
      dispatcher,
      method: object ? 'POST' : 'GET',
      headers: { authorization: `Bearer ${token}`, 'content-type': 'application/json' },
      body: object && JSON.stringify(object),
    });
    const body: any = await response.json();
    return { status: response.status, warning: response.headers.get('warning'), body };
  }

  await vi.waitFor(
    async () => {
      await dispatcher?.close();
      const ca = await readFile(file('apiserver.crt')).catch(() => '');
      dispatcher = new Agent({ connect: { ca } });
      const answer = await request('/api/v1/namespaces/default').catch(() => undefined);
      if (answer?.status !== 200) throw new Error(`kube-apiserver did not start:\n${log}`);
    },
    { timeout: 120_000, interval: 250 },
  );

  const kubeconfig = {
    clusters: [
      { name: 'test', cluster: { server, 'certificate-authority': file('apiserver.crt') } },
    ],
    users: [{ name: 'test', user: { token } }],
    contexts: [{ name: 'test', context: { cluster: 'test', user: 'test' } }],
    'current-context': 'test',
  };
  await writeFile(file('kubeconfig'), JSON.stringify(kubeconfig), { mode: 0o600 });
  return {
    kubeconfig: file('kubeconfig'),
    request,
    async stop() {
      await dispatcher?.close();
      await Promise.all(stops.map((stop) => stop()));
      folder.remove();
    },
  };
}
