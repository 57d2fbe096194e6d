import { createReadStream } from 'node:fs';
import { createRequire } from 'node:module';
import type { FastifyInstance, RouteOptions } from 'fastify';
import { openApiDocument } from './openapi-document.js';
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
    document ??= openApiDocument(routes, version);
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
