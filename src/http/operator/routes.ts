import type { FastifyInstance, FastifyRequest } from 'fastify';
import type { Caller } from '../../core/caller.js';
import type { GatewayStatus } from '../../core/status.js';
import { pageHandler } from './page.js';
import { statusBody } from './status-body.js';

const MODEL_LABEL = /[{,]model="((?:[^"\\]|\\.)*)"/s;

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
    return statusBody(options.status(), mayUseOf(request), options.canGenerate);
  });

  app.get('/metrics', { schema: { summary: 'Prometheus metrics' } }, async (request, reply) => {
    const { contentType, text } = await options.metrics();
    reply.header('content-type', contentType).header('cache-control', 'no-store');
    return seriesOfModels(text, mayUseOf(request));
  });
}

/** The admin port has no callers, and shows everything. */
function mayUseOf(request: FastifyRequest): (model: string) => boolean {
  const { caller } = request as { caller?: Caller };
  return (model) => caller?.mayUse(model) ?? true;
}

function seriesOfModels(text: string, mayUse: (model: string) => boolean): string {
  const unescape = (label: string) =>
    label.replace(/\\(.)/g, (_, character: string) => (character === 'n' ? '\n' : character));
  return text
    .split('\n')
    .filter((line) => {
      const label = MODEL_LABEL.exec(line)?.[1];
      return label === undefined || mayUse(unescape(label));
    })
    .join('\n');
}
