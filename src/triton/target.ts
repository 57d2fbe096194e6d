import { isIP, isIPv6 } from 'node:net';
import { messageOf } from '../core/errors.js';
import type { Logger } from '../core/logger.js';
import { joinAddress, splitAddress } from './address.js';
import { Poller } from './poller.js';

export interface TargetOptions {
  readonly target: string;
  readonly logger: Logger;
  readonly pollMs: number;
  readonly resolve: (host: string) => Promise<string[]>;
  /** Whether a Triton answers at `IP:PORT`. It must not reject. */
  readonly answers: (address: string) => Promise<boolean>;
  readonly onChange: () => void;
}

const FIRST_LOOKUP_MS = 5000;

/** Follows the addresses behind one `HOST:PORT`. */
export class Target {
  readonly host: string;
  /** `IP:PORT`, sorted. After a failed lookup, the last ones found. */
  addresses: readonly string[] = [];
  /** Why there are no addresses. Absent until the first lookup has ended or timed out. */
  problem: string | undefined;
  readonly #port: string;
  readonly #options: TargetOptions;
  readonly #poller: Poller;
  #firstLookup: NodeJS.Timeout | undefined;
  #failing = false;

  constructor(options: TargetOptions) {
    ({ host: this.host, port: this.#port } = splitAddress(options.target));
    this.#options = options;
    this.#poller = new Poller(() => this.#lookUp(), options.pollMs);
  }

  start(): void {
    if (isIP(this.host) !== 0) {
      this.#found([joinAddress(this.host, this.#port)]);
      return;
    }
    // A lookup cannot be aborted, so a slow one goes on while the gateway reports it.
    this.#firstLookup = setTimeout(() => this.#failed('no answer in time'), FIRST_LOOKUP_MS);
    this.#poller.start();
  }

  stop(): void {
    clearTimeout(this.#firstLookup);
    this.#poller.stop();
  }

  async #lookUp(): Promise<void> {
    try {
      const ips = await this.#options.resolve(this.host).finally(() => {
        clearTimeout(this.#firstLookup);
      });
      if (ips.length === 0) this.#failed('no addresses');
      else this.#found(await this.#oneFamily([...new Set(ips)].sort()));
    } catch (error) {
      this.#failed(messageOf(error));
    }
  }

  /**
   * A name with both families, such as `localhost`, lists each Triton twice, and Triton may listen
   * on only one. The family in use is kept until it is silent and the other answers.
   */
  async #oneFamily(ips: readonly string[]): Promise<string[]> {
    const usesIPv6 = this.addresses[0]?.startsWith('[') ?? false;
    const family = (ipv6: boolean): string[] =>
      ips.filter((ip) => isIPv6(ip) === ipv6).map((ip) => joinAddress(ip, this.#port));
    const [current, other] = [family(usesIPv6), family(!usesIPv6)];
    if (current.length === 0 || other.length === 0) return [...current, ...other];
    const anyAnswers = async (addresses: string[]): Promise<boolean> =>
      (await Promise.all(addresses.map(this.#options.answers))).includes(true);
    return (await anyAnswers(current)) || !(await anyAnswers(other)) ? current : other;
  }

  #found(addresses: readonly string[]): void {
    this.#failing = false;
    if (addresses.join() === this.addresses.join()) return;
    this.addresses = addresses;
    this.problem = undefined;
    this.#options.onChange();
  }

  #failed(reason: string): void {
    if (this.#failing) return;
    this.#failing = true;
    const { target, logger, onChange } = this.#options;
    logger.warn({ target, reason }, "Triton's name does not resolve");
    if (this.addresses.length > 0) return;
    this.problem = `The name ${this.host} does not resolve (${reason}).`;
    onChange();
  }
}
