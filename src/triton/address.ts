import { isIPv6 } from 'node:net';

/** Takes `HOST:PORT`, where an IPv6 host is in brackets. */
export function splitAddress(address: string): { host: string; port: string } {
  const colon = address.lastIndexOf(':');
  return {
    host: address.slice(0, colon).replace(/^\[(.*)\]$/, '$1'),
    port: address.slice(colon + 1),
  };
}

export function joinAddress(host: string, port: string): string {
  return isIPv6(host) ? `[${host}]:${port}` : `${host}:${port}`;
}
