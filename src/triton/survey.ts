import { isDeepStrictEqual } from 'node:util';
import { fromBinary } from '@bufbuild/protobuf';
import { messageOf } from '../core/errors.js';
import { isNotLoaded, isRestricted } from './call-errors.js';
import type { IndexEntry, TritonConnection } from './connection.js';
import { discoveryProblem } from './discovery-problem.js';
import { ModelConfigResponseSchema } from './generated/grpc_service_pb.js';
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

/** The bytes that each signature was last read from. */
const sources = new WeakMap<Signature, Buffer>();

/**
 * Asks a Triton for its models, without running any. It rejects with an error whose message
 * tells an operator what is wrong.
 */
export async function survey(connection: TritonConnection, previous?: Survey): Promise<Survey> {
  const [live, version, index] = await Promise.all([
    // An operator may restrict these two and still allow all that the gateway needs.
    connection.isLive().catch(unlessRestricted(connection, 'health')),
    connection.serverVersion().catch(unlessRestricted(connection, 'metadata')),
    connection.repositoryIndex().catch(explain(connection, 'model-repository')),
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
        const signature = await readSignature(connection, name, loaded.get(name));
        loaded.delete(name);
        if (signature) loaded.set(name, signature);
      }),
    );
  }
  return { version, index, loaded };
}

/** Undefined for a model that was unloaded after the index listed it. */
async function readSignature(
  connection: TritonConnection,
  name: string,
  before: Signature | undefined,
): Promise<Signature | undefined> {
  try {
    const bytes = await connection.modelConfig(name);
    if (before && sources.get(before)?.equals(bytes)) return before;
    const { config } = fromBinary(ModelConfigResponseSchema, bytes, { readUnknownFields: false });
    if (!config) return undefined;
    // The same configuration can come as other bytes, with its maps in another order.
    const read = { ...signatureOf(config), name };
    const signature = before && isDeepStrictEqual(before, read) ? before : read;
    sources.set(signature, Buffer.from(bytes));
    return signature;
  } catch (error) {
    return isNotLoaded(messageOf(error)) ? undefined : explain(connection, 'model-config')(error);
  }
}

function unlessRestricted(
  connection: TritonConnection,
  protocol: string,
): (error: unknown) => undefined {
  return (error) =>
    isRestricted(messageOf(error)) ? undefined : explain(connection, protocol)(error);
}

function explain({ tls }: TritonConnection, protocol: string): (error: unknown) => never {
  return (error) => {
    throw new Error(discoveryProblem(error, protocol, tls), { cause: error });
  };
}
