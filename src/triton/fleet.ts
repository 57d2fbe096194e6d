import { lookup } from 'node:dns/promises';
import type { Logger } from '../core/logger.js';
import type { Fleet, Replica } from '../core/replica.js';
import type { TritonSecurity } from '../core/settings.js';
import { splitAddress } from './address.js';
import { TritonConnection } from './connection.js';
import { TritonReplica } from './replica.js';
import { Target } from './target.js';

export interface FleetOptions {
  readonly targets: readonly string[];
  readonly security: TritonSecurity;
  readonly logger: Logger;
  readonly pollMs?: number;
  /** A name's IP addresses. By default the system's resolver. */
  readonly resolve?: (host: string) => Promise<string[]>;
}

const DEFAULT_POLL_MS = 1000;

/** One replica for each address that the targets lead to. */
export class TritonFleet implements Fleet {
  discovered = false;
  /** Of every replica, also one that has left. */
  readonly openStops = new Set<Promise<void>>();
  readonly #security: TritonSecurity;
  readonly #logger: Logger;
  readonly #pollMs: number;
  readonly #targets = new Map<string, Target>();
  readonly #replicas = new Map<string, TritonReplica>();
  /** Stand-ins that show the operator why a target has no replicas. */
  readonly #unresolved = new Map<string, Replica>();
  readonly #listeners: (() => void)[] = [];
  #state: 'new' | 'started' | 'closed' = 'new';

  constructor({ targets, security, logger, pollMs = DEFAULT_POLL_MS, resolve }: FleetOptions) {
    this.#security = security;
    this.#logger = logger;
    this.#pollMs = pollMs;
    for (const target of targets) {
      const followed = new Target({
        target,
        logger,
        pollMs,
        resolve: resolve ?? systemLookup,
        answers: (address) => this.#answers(address, splitAddress(target).host),
        onChange: () => this.#reconcile(),
      });
      this.#targets.set(target, followed);
    }
  }

  start(): void {
    if (this.#state !== 'new') return;
    this.#state = 'started';
    for (const target of this.#targets.values()) target.start();
    if (this.#targets.size === 0) this.#changed();
  }

  /** Stops polling. Each connection closes when its last stream has ended. */
  close(): void {
    this.#state = 'closed';
    for (const target of this.#targets.values()) target.stop();
    for (const replica of this.#replicas.values()) replica.retire('The gateway is shutting down.');
  }

  replicasOf(target: string): readonly Replica[] {
    const unresolved = this.#unresolved.get(target);
    if (unresolved) return [unresolved];
    const addresses = this.#targets.get(target)?.addresses ?? [];
    return addresses.flatMap((address) => this.#replicas.get(address) ?? []);
  }

  onChange(listener: () => void): void {
    this.#listeners.push(listener);
  }

  #reconcile(): void {
    if (this.#state === 'closed') return;
    const wanted = new Set<string>();
    for (const [name, { host, addresses, problem }] of this.#targets) {
      if (problem === undefined) this.#unresolved.delete(name);
      else if (!this.#unresolved.has(name)) this.#unresolved.set(name, unresolved(name, problem));
      for (const address of addresses) {
        wanted.add(address);
        if (!this.#replicas.has(address)) this.#add(address, host);
      }
    }
    for (const [address, replica] of this.#replicas) {
      if (wanted.has(address)) continue;
      this.#replicas.delete(address);
      replica.retire('Its address is no longer in DNS.');
      this.#logger.info(
        { replica: address },
        'A replica left DNS; its running streams will finish',
      );
    }
    this.#changed();
  }

  #add(address: string, hostName: string): void {
    const replica = new TritonReplica({
      address,
      connection: new TritonConnection(address, this.#security, hostName),
      logger: this.#logger,
      openStops: this.openStops,
      pollMs: this.#pollMs,
      onChange: () => this.#changed(),
    });
    this.#replicas.set(address, replica);
  }

  async #answers(address: string, hostName: string): Promise<boolean> {
    const replica = this.#replicas.get(address);
    if (replica?.up) return true;
    const connection = new TritonConnection(address, this.#security, hostName);
    const answers = await connection.repositoryIndex().then(Boolean, () => false);
    connection.close();
    return answers;
  }

  #changed(): void {
    this.discovered ||=
      [...this.#targets.values()].every((it) => it.addresses.length > 0 || it.problem) &&
      [...this.#replicas.values()].every((replica) => replica.asked);
    for (const listener of this.#listeners) {
      try {
        listener();
      } catch (err) {
        this.#logger.error({ err }, 'A listener to the replicas failed');
      }
    }
  }
}

function unresolved(address: string, problem: string): Replica {
  return { address, up: false, problem, models: new Map(), unavailable: new Map() };
}

async function systemLookup(host: string): Promise<string[]> {
  return (await lookup(host, { all: true })).map(({ address }) => address);
}
