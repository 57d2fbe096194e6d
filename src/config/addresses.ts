import { isIP, isIPv6 } from 'node:net';
import type { Refuse } from './config-error.js';

const TRITON_GRPC_PORT = 8001;
const HOST_NAME = /^\w[\w.-]*$/;

/** Gives each target once, as `HOST:PORT`, with an IPv6 address in brackets. */
export function tritonTargets(typed: string, refuse: Refuse): string[] {
  const targets = typed.split(/[\s,]+/).filter((target) => target !== '');
  if (targets.length === 0) refuse('needs an address, such as 127.0.0.1:8001.');
  return targets.map((target) => tritonTarget(target.toLowerCase(), refuse));
}

function tritonTarget(typed: string, refuse: Refuse): string {
  if (/^(https|grpcs):/.test(typed)) {
    refuse('takes HOST:PORT. For TLS, drop the prefix and set "triton_tls" in the file.');
  }
  const bare = typed.replace(/^(grpc:\/\/|http:\/\/|dns:\/\/\/)/, '').replace(/\/+$/, '');
  if (isIPv6(bare)) return `[${bare}]:${TRITON_GRPC_PORT}`;
  if (/^\d+$/.test(bare)) refuse(`needs a host before the port, such as 127.0.0.1:${bare}.`);
  const [, host = '', digits] = /^(\[.*\]|[^:]*)(?::(\d+))?$/.exec(bare) ?? [];
  const port = Number(digits ?? TRITON_GRPC_PORT);
  const isHost = host.startsWith('[') ? isIPv6(host.slice(1, -1)) : HOST_NAME.test(host);
  if (!isHost || port < 1 || port > 65_535) {
    refuse("must be Triton's gRPC address, such as 127.0.0.1:8001 or [::1]:8001.");
  }
  return `${host}:${port}`;
}

export function listenHost(typed: string, refuse: Refuse): string {
  const host = typed.trim().replace(/^\[(.*)\]$/, '$1');
  if (isIP(host) || HOST_NAME.test(host)) return host.toLowerCase();
  return refuse('must be an address without a port, such as 127.0.0.1, 0.0.0.0 or ::.');
}

export function httpUrl(typed: string, refuse: Refuse): string {
  const url = URL.parse(typed.trim());
  if (!url || !/^https?:$/.test(url.protocol)) refuse('must be an http:// or https:// URL.');
  return url.href.replace(/\/+$/, '');
}

export function redisUrl(typed: string, refuse: Refuse): string {
  const text = typed.trim().replace(/^valkey(?=s?:\/\/)/i, 'redis');
  const url = URL.parse(text.includes('://') ? text : `redis://${text}`);
  const isRedis = url && /^rediss?:$/.test(url.protocol) && /^\/?\d*$/.test(url.pathname);
  if (!isRedis || !url.hostname || url.hash || /%(?![\da-f]{2})/i.test(url.password)) {
    refuse(
      'must be a URL such as redis://:PASSWORD@HOST:6379/0, with the password percent-encoded.',
    );
  }
  return url.href;
}

/** As a browser sends it: in lower case, without a slash or the scheme's own port. */
export function corsOrigin(typed: string, refuse: Refuse): string {
  if (typed.trim() === '*') return '*';
  const url = URL.parse(typed.trim());
  if (!url?.host || url.host.includes('*') || url.pathname.length > 1 || url.search) {
    refuse('must be "*" alone, or an origin with no path, such as https://app.example.');
  }
  return `${url.protocol}//${url.host}`;
}
