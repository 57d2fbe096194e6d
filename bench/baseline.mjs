/** The baseline: the shortest relay that Fastify, grpc-js and proto-loader allow. */
import { credentials, loadPackageDefinition } from '@grpc/grpc-js';
import { loadSync } from '@grpc/proto-loader';
import Fastify from 'fastify';

const protos = loadSync('grpc_service.proto', { includeDirs: ['protos'], keepCase: true });
const { GRPCInferenceService } = loadPackageDefinition(protos).inference;
const triton = new GRPCInferenceService(process.env.TRITON, credentials.createInsecure());
const input = (name, datatype, contents) => ({ name, datatype, shape: [1, 1], contents });

const app = Fastify({ bodyLimit: 32 << 20 });
app.post('/v1/chat/completions', async ({ id, body: { model, messages, max_tokens } }, reply) => {
  const prompt = Buffer.from(messages.map(({ content }) => content).join('\n'));
  const call = triton.ModelStreamInfer();
  call.end({
    model_name: model,
    inputs: [
      input('text_input', 'BYTES', { bytes_contents: [prompt] }),
      input('max_tokens', 'INT32', { int_contents: [max_tokens] }),
      input('stream', 'BOOL', { bool_contents: [true] }),
    ],
    outputs: [{ name: 'text_output' }],
  });
  const { raw } = reply.hijack();
  const created = Math.floor(Date.now() / 1000);
  raw.writeHead(200, { 'content-type': 'text/event-stream' });
  for await (const { infer_response } of call) {
    const content = infer_response.raw_output_contents[0].toString('utf8', 4);
    const choices = [{ index: 0, delta: { content }, finish_reason: null }];
    const chunk = { id, object: 'chat.completion.chunk', created, model, choices };
    raw.write(`data: ${JSON.stringify(chunk)}\n\n`);
  }
  raw.end('data: [DONE]\n\n');
});
await app.listen({ host: '127.0.0.1', port: Number(process.env.PORT) });
