import { isDeepStrictEqual } from 'node:util';
import { status } from '@grpc/grpc-js';
import { messageOf } from '../core/errors.js';
import { isNotLoaded, isRestricted, isStopping } from './call-errors.js';
import type { IndexEntry, TritonConnection } from './connection.js';
import { signatureOf, type Signature } from './signature.js';

/** What one Triton said of itself. */
export interface Survey {
  readonly version?: string;
  readonly index: readonly IndexEntry[];
  /** The ready models, the one read longest ago first. An unchanged one keeps its object. */
  readonly loaded: ReadonlyMap<string, Signature>;
}

/** A reload shows nowhere but in the configuration. On a large repository, models take turns. */
const REREADS_PER_SURVEY = 16;
const CONCURRENT_READS = 16;

/**
 * Asks a Triton for its models, without running any. It rejects with an error whose message
 * tells an operator what is wrong.
 */
export async function survey(connection: TritonConnection, previous?: Survey): Promise<Survey> {
  const [live, version, index] = await Promise.all([
    // An operator may restrict these two and still allow all that the gateway needs.
    connection.isLive().catch(unlessRestricted('health')),
    connection.serverVersion().catch(unlessRestricted('metadata')),
    connection.repositoryIndex().catch(explain('model-repository')),
  ]);
  if (live === false) throw new Error('Triton says that it is not live.');

  const ready = new Set(index.filter(({ state }) => state === 'READY').map(({ name }) => name));
  const known = previous?.version === version ? previous?.loaded : undefined;
  const loaded = new Map([...(known ?? [])].filter(([name]) => ready.has(name)));
  const due = [
    ...[...loaded.keys()].slice(0, REREADS_PER_SURVEY),
    ...[...ready].filter((name) => !loaded.has(name)),
  ];
  while (due.length > 0) {
    await Promise.all(
      due.splice(0, CONCURRENT_READS).map(async (name) => {
        const signature = await readSignature(connection, name);
        const before = loaded.get(name);
        loaded.delete(name);
        if (!signature) return;
        loaded.set(name, before && isDeepStrictEqual(before, signature) ? before : signature);
      }),
    );
  }
  return { version, index, loaded };
}

/** Undefined for a model that was unloaded after the index listed it. */
async function readSignature(
  connection: TritonConnection,
  name: string,
): Promise<Signature | undefined> {
  try {
    const config = await connection.modelConfig(name);
    return config && { ...signatureOf(config), name };
  } catch (error) {
    return isNotLoaded(messageOf(error)) ? undefined : explain('model-config')(error);
  }
}

function unlessRestricted(protocol: string): (error: unknown) => undefined {
  return (error) => (isRestricted(messageOf(error)) ? undefined : explain(protocol)(error));
}

function explain(protocol: string): (error: unknown) => never {
  return (error) => {
    throw new Error(problemOf(error, protocol), { cause: error });
  };
}

function problemOf(error: unknown, protocol: string): string {
  const { code, details = messageOf(error) } = error as { code?: status; details?: string };
  if (isRestricted(details)) {
    return `Triton restricts its '${protocol}' protocol, which discovery needs. Give the gateway the triton-grpc-protocol-… header that unlocks it.`;
  }
  if (isStopping(details)) return `Triton is starting or shutting down (${details}).`;
  if (code === status.DEADLINE_EXCEEDED) return 'Triton does not answer in time.';
  if (code === status.UNIMPLEMENTED) {
    return `The server does not offer Triton's '${protocol}' protocol, which discovery needs. Check the address, and any proxy on the way.`;
  }
  const reason = details
    .replace(/^No connection established\. Last error: (Error: )?|\.? ?Resolution note:.*$/gs, '')
    .replace(/ \(\d{4}-\d\d-\d\dT[^)]*\)/, '')
    .trim();
  if (/Protocol error|Failed to connect|Connection dropped|wrong version number/i.test(reason)) {
    return `Triton cannot be reached (${reason}). Check that this is its gRPC port, 8001 by default, and that both sides agree on TLS.`;
  }
  return code === status.UNAVAILABLE
    ? `Triton cannot be reached (${reason}).`
    : `Triton's '${protocol}' protocol failed (${reason}).`;
}
