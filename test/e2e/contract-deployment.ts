import { randomUUID } from 'node:crypto';
import { afterAll, beforeAll } from 'vitest';
import type { Kind } from '../../testbed/stand-ins/kinds.js';
import { script, type Script } from '../../testbed/stand-ins/script.js';
import { startGateway, type Gateway } from '../support/gateway.js';
import { startScriptedTriton, type ScriptedTriton } from '../support/triton.js';

export const CONTEXT_LENGTH = 2000;

export interface Deployment {
  triton: ScriptedTriton;
  gateway: Gateway;
}

/** A real Triton and a gateway with no config file, for the tests of the enclosing block. */
export function deploy(kinds: Kind[], options: Parameters<typeof startScriptedTriton>[1]) {
  const deployment = {} as Deployment;
  beforeAll(async () => {
    const triton = await startScriptedTriton(kinds, { contextLength: CONTEXT_LENGTH, ...options });
    deployment.triton = triton;
    const { address, tokenizer, repository } = triton;
    deployment.gateway = await startGateway({
      args: ['--triton', address, '--tokenizer', tokenizer, '--model-repository', repository],
    });
  });
  afterAll(async () => {
    await deployment.gateway?.stop();
    await deployment.triton?.stop();
  });
  return deployment;
}

export interface Route {
  api: 'chat' | 'completions';
  stream: boolean;
}

export const ROUTES: Route[] = [
  { api: 'chat', stream: false },
  { api: 'chat', stream: true },
  { api: 'completions', stream: false },
  { api: 'completions', stream: true },
];

/** Asks through the official SDK, and gives the answer beside the engine's record of it. */
export async function ask(
  { gateway, triton }: Deployment,
  model: string,
  { api, stream }: Route,
  steps: Script,
  { before = 'Say this. ', ...fields }: Record<string, any> = {},
) {
  const tag = randomUUID().slice(0, 8);
  const prompt = before + script({ ...steps, tag });
  const body = {
    model,
    stream,
    ...(stream && { stream_options: { include_usage: true } }),
    ...fields,
  };
  const response: any =
    api === 'chat'
      ? await gateway.client.chat.completions.create({
          ...body,
          messages: [{ role: 'user', content: prompt }],
        })
      : await gateway.client.completions.create({ ...body, prompt });
  const parts: any[] = [];
  for await (const part of stream ? response : [response]) parts.push(part);
  const choices = parts.flatMap((part) => part.choices);
  const pieces = choices.map((one) => (one.delta ?? one.message)?.content ?? one.text ?? '');
  return {
    prompt,
    parts,
    pieces: pieces.filter(Boolean),
    text: pieces.join(''),
    finishReasons: choices.flatMap((choice) => choice.finish_reason ?? []),
    usage: parts.at(-1).usage,
    engine: await triton.journal.waitFor(tag, 'ended'),
  };
}
