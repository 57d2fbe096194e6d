import type { Rule } from '../rule.js';

/** What only a running Triton shows. */
export const LIVE_RULES = [
  {
    id: 'triton-unreachable',
    title: 'Triton does not answer',
    severity: 'error',
    sample: '14 UNAVAILABLE: No connection established. Last error: connect ECONNREFUSED',
    cause:
      'Nothing answers gRPC at this address. Triton opens its ports only once every model has loaded, and exits if one fails.',
    fix: 'Check the host and the gRPC port (8001 by default), and TLS in the configuration file. If Triton has exited, run `breakwater doctor --log` on its log.',
  },
] as const satisfies readonly Rule[];
