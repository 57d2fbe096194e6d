import { get } from 'node:http';
import type { Finding } from '../../core/finding.js';
import type { Replica } from '../../core/replica.js';
import { findingOf } from '../../diagnosis/finding-of.js';
import type { RuleName } from '../../diagnosis/rules.js';
import type { IndexEntry } from '../../triton/connection.js';
import { parseRelease, type Release } from '../release.js';

const HTTP_PROBE_MS = 2000;
const SURVIVES_CANCEL_SINCE: Release = '23.12';

const finding = (rule: RuleName, text: string, models: readonly string[] = []): Finding =>
  findingOf(rule, { models, evidence: [{ text }] });

export async function whyDown({ address, problem = '' }: Replica): Promise<Finding> {
  return (await answersHttp(address))
    ? finding('wrong-port', `${address} answers HTTP/1.1, and not gRPC.`)
    : finding('triton-unreachable', `${address}: ${problem}`);
}

/** The release, and the models that did not load. */
export function serverFindings(replica: Replica, index: readonly IndexEntry[]): Finding[] {
  const { address, version, unavailable } = replica;
  const release = parseRelease(version ?? '');
  const named = `${address} is Triton ${version ?? 'of a hidden version'}${release ? ` (${release})` : ''}.`;
  const findings = [finding('triton-release', named)];
  if (release && release < SURVIVES_CANCEL_SINCE)
    findings.push(finding('cancel-crashes-triton', named));

  for (const [name, reason] of unavailable) {
    findings.push(
      reason === 'loading'
        ? finding('model-not-loaded', `'${name}' is still loading.`, [name])
        : reason,
    );
  }
  for (const { name, state } of index) {
    if (state !== '' || unavailable.has(name)) continue;
    findings.push(
      finding('model-not-loaded', `'${name}' has no state in the repository index.`, [name]),
    );
  }
  if (replica.models.size === 0 && unavailable.size === 0) {
    const ready = index.filter(({ state }) => state === 'READY').map(({ name }) => name);
    findings.push(
      finding('no-servable-model', `${address} has loaded: ${ready.join(', ') || 'nothing'}.`),
    );
  }
  return findings;
}

function answersHttp(address: string): Promise<boolean> {
  return new Promise((resolve) => {
    const options = { agent: false, signal: AbortSignal.timeout(HTTP_PROBE_MS) };
    get(`http://${address}/v2`, options, (response) => {
      resolve(true);
      response.destroy();
    }).on('error', () => resolve(false));
  });
}
