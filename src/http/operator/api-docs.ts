import { createReadStream } from 'node:fs';
import { createRequire } from 'node:module';
import Fastify, { type FastifyInstance, type RouteOptions } from 'fastify';
import { pageHandler } from './page.js';

const SWAGGER_UI_FILES = {
  'swagger-ui-bundle.js': 'text/javascript; charset=utf-8',
  'swagger-ui.css': 'text/css; charset=utf-8',
};

/** Call it before adding routes: it describes only those that come after. */
export function registerApiDocs(app: FastifyInstance, version: string): Promise<void> {
  const routes: RouteOptions[] = [];
  app.addHook('onRoute', (route) => {
    if (route.method !== 'HEAD' && route.method !== 'OPTIONS') routes.push({ ...route });
  });

  let document: Promise<object> | undefined;
  app.get('/openapi.json', { schema: { summary: 'This document' } }, () => {
    document ??= describe(routes, version);
    return document;
  });

  const shell = { config: { public: true }, schema: { hide: true } };
  const page = pageHandler('docs');
  // The page's links are relative, so that it works under a proxy's path prefix.
  app.get('/docs', shell, (request, reply) =>
    /^[^?]*\/(\?|$)/.test(request.url) ? reply.redirect('../docs') : page(request, reply),
  );
  for (const [file, contentType] of Object.entries(SWAGGER_UI_FILES)) {
    app.get(`/docs/${file}`, shell, (_request, reply) => {
      // Only the plugin's files are used: its own routes would give out the document without a key.
      const path = createRequire(import.meta.url).resolve(`@fastify/swagger-ui/static/${file}`);
      reply.header('content-type', contentType).header('cache-control', 'max-age=3600');
      return createReadStream(path);
    });
  }
  return Promise.resolve();
}

/** Replays the routes on a throwaway server, so that the generator is loaded only when asked for. */
async function describe(routes: readonly RouteOptions[], version: string): Promise<object> {
  const replay = Fastify({ exposeHeadRoutes: false });
  replay.setValidatorCompiler(() => () => true);
  replay.setSerializerCompiler(() => JSON.stringify);
  const { default: swagger } = await import('@fastify/swagger');
  await replay.register(swagger, {
    convertConstToEnum: false,
    openapi: {
      openapi: '3.1.0',
      info: {
        title: 'Breakwater',
        description: 'An OpenAI-compatible gateway for NVIDIA Triton Inference Server.',
        version,
      },
      components: { securitySchemes: { key: { type: 'http', scheme: 'bearer' } } },
      security: [{ key: [] }],
    },
  });
  for (const { method, url, schema, config } of routes) {
    const tags = [url.startsWith('/v1/') ? 'OpenAI' : 'Operations'];
    replay.route({
      method,
      url,
      schema: { tags, ...schema, ...(config?.public && { security: [] }) },
      handler: () => undefined,
    });
  }
  await replay.ready();
  return replay.swagger();
}
