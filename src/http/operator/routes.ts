import type { FastifyInstance, FastifyRequest } from 'fastify';
import type { Caller } from '../../core/caller.js';
import type { GatewayStatus } from '../../core/status.js';
import { pageHandler } from './page.js';
import { statusBody } from './status-body.js';

const LABEL = /[{,](\w+)="((?:[^"\\]|\\.)*)"/gs;

export function registerOperatorRoutes(
  app: FastifyInstance,
  options: {
    status: () => GatewayStatus;
    metrics: () => Promise<{ contentType: string; text: string }>;
    /** False on the admin port, where the page offers no prompt box. */
    canGenerate: boolean;
  },
): void {
  const shell = { config: { public: true }, schema: { hide: true } };
  app.get('/', shell, pageHandler('status'));

  const status = { schema: { summary: 'Models, replicas and live counts' } };
  app.get('/status', status, (request, reply) => {
    reply.header('cache-control', 'no-store');
    const mayUse = (model: string): boolean => callerOf(request)?.mayUse(model) ?? true;
    return statusBody(options.status(), mayUse, options.canGenerate);
  });

  app.get('/metrics', { schema: { summary: 'Prometheus metrics' } }, async (request, reply) => {
    const { contentType, text } = await options.metrics();
    reply.header('content-type', contentType).header('cache-control', 'no-store');
    const caller = callerOf(request);
    return caller ? seriesFor(caller, text) : text;
  });
}

/** The admin port has no callers, and shows everything. */
function callerOf(request: FastifyRequest): Caller | undefined {
  return (request as { caller?: Caller }).caller;
}

/** Leaves out the series of other keys, and of models that this one may not use. */
function seriesFor(caller: Caller, text: string): string {
  const maySee = ([, name, escaped = '']: RegExpExecArray): boolean => {
    const value = escaped.replace(/\\(.)/g, (_, char: string) => (char === 'n' ? '\n' : char));
    if (name === 'key') return value === (caller.keyName ?? '');
    return name !== 'model' || caller.mayUse(value);
  };
  return text
    .split('\n')
    .filter((line) => [...line.matchAll(LABEL)].every(maySee))
    .join('\n');
}
