import { randomUUID } from 'node:crypto';
import { expect } from 'vitest';
import type { Inputs, Journal } from '../../../testbed/stand-ins/journal.js';
import { type Script, script } from '../../../testbed/stand-ins/script.js';
import type { Gateway } from '../../support/gateway.js';

export interface Bench {
  gateway: Gateway;
  journal: Journal;
}

export const tool = (name: string, properties: object = {}) => ({
  type: 'function' as const,
  function: { name, description: `Gives the ${name}.`, parameters: { type: 'object', properties } },
});

export const TOOLS = [tool('weather', { city: { type: 'string' } }), tool('time')];
export const PARIS = '{"city": "Paris"}';

export const jsonCall = (name: string, json: string) => `{"name": "${name}", "arguments": ${json}}`;
export const hermesCall = (name: string, json: string) =>
  `<tool_call>\n${jsonCall(name, json)}\n</tool_call>`;

export const vllmSampling = ({ inputs }: { inputs: Inputs }) =>
  JSON.parse(String(inputs.sampling_parameters[0]));

export function tagged(steps: Script) {
  const tag = randomUUID().slice(0, 8);
  return { tag, prompt: script({ ...steps, tag }) };
}

/** One chat through the official SDK, whole or streamed, beside the engine's record of it. */
export async function chat(
  { gateway, journal }: Bench,
  model: string,
  steps: Script,
  { stream, after = [], ...fields }: Record<string, any> = {},
) {
  const { tag, prompt } = tagged(steps);
  const body: any = { model, messages: [{ role: 'user', content: prompt }, ...after], ...fields };
  const { completions } = gateway.client.chat;
  const deltas: any[] = [];
  const { choices }: any = await (stream
    ? completions
        .stream(body)
        .on('chunk', (chunk) => deltas.push(...chunk.choices.map(({ delta }) => delta)))
        .finalChatCompletion()
    : completions.create(body));
  const [{ message, logprobs, finish_reason: finish }] = choices;
  const reasoningIn = (field: string) =>
    (stream ? deltas : [message]).map((part) => part[field] ?? '').join('');
  expect(reasoningIn('reasoning_content')).toBe(reasoningIn('reasoning'));
  return {
    message,
    deltas,
    finish,
    content: message.content,
    reasoning: reasoningIn('reasoning'),
    calls: (message.tool_calls ?? []).map(({ function: call }: any) => [call.name, call.arguments]),
    scored: logprobs?.content.map(({ token }: any) => token),
    logprobs: logprobs?.content,
    engine: await journal.waitFor(tag, 'ended'),
  };
}

export async function post({ gateway }: Pick<Bench, 'gateway'>, path: string, body: object) {
  const response = await fetch(gateway.url + path, { method: 'POST', body: JSON.stringify(body) });
  return { status: response.status, ...((await response.json()) as any) };
}

/** A 400 that names the field, and whose message holds the way out. */
export async function expectRefusal(request: Promise<unknown>, param: string, fix: string) {
  await expect(request).rejects.toMatchObject({
    status: 400,
    param,
    message: expect.stringContaining(fix),
  });
}
