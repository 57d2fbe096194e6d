import type { FastifyInstance } from 'fastify';
import type { Caller } from '../../core/caller.js';
import { invalidRequest } from '../../core/errors.js';
import type { Limits } from '../../core/settings.js';
import type { Registry, Selection } from '../../generation/models/registry.js';
import { detokenize, tokenize } from '../../generation/tokenization.js';
import {
  DetokenizeRequestSchema,
  parseDetokenizeRequest,
  parseTokenizeRequest,
  TokenizeRequestSchema,
} from '../../openai/tokenize.js';

/** vLLM's two routes, with its field names. */
export function registerTokenize(app: FastifyInstance, registry: Registry, limits: Limits): void {
  const config = { metered: true };
  const select = (model: string | undefined, caller: Caller): Selection => {
    const name = model ?? registry.list(caller)[0];
    if (name === undefined) throw invalidRequest('model', "Name a 'model': none is listed now.");
    return registry.select(name, caller);
  };

  app.post(
    '/tokenize',
    {
      config,
      schema: { summary: 'Turn a text or a chat into token ids', body: TokenizeRequestSchema },
    },
    async ({ body, caller }) => {
      const request = parseTokenizeRequest(body, limits);
      const { ids, strings, contextLength } = await tokenize(
        select(request.model, caller),
        request,
      );
      return {
        count: ids.length,
        max_model_len: contextLength ?? null,
        tokens: ids,
        token_strs: strings ?? null,
      };
    },
  );

  app.post(
    '/detokenize',
    { config, schema: { summary: 'Turn token ids into text', body: DetokenizeRequestSchema } },
    ({ body, caller }) => {
      const { model, ids } = parseDetokenizeRequest(body);
      return { prompt: detokenize(select(model, caller), ids) };
    },
  );
}
