/** Loaded into a gateway's process, to stage what cannot be done to it from outside. */
import dns from 'node:dns/promises';
import { readFileSync } from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';

process.on('SIGUSR2', () => {
  throw new Error('A staged bug');
});

// A headless Service, whose addresses are the words of a file.
const { lookup } = dns;
dns.lookup = async (host, options) =>
  host === 'triton.test'
    ? readFileSync(process.env.ADDRESS_FILE, 'utf8')
        .split(' ')
        .map((address) => ({ address, family: 4 }))
    : lookup(host, options);
syncBuiltinESMExports();
