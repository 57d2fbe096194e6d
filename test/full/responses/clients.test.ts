import { execFile } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { createOpenAI } from '@ai-sdk/openai';
import { generateText, stepCountIs, streamText, tool } from 'ai';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { z } from 'zod';
import { pythonWithSdks } from '../python-sdks.js';
import { script } from '../../../testbed/stand-ins/script.js';
import { MODEL } from '../../responses/client.js';
import { startGateway, type Gateway } from '../../support/gateway.js';
import {
  describeOnTriton,
  startScriptedTriton,
  type ScriptedTriton,
} from '../../support/triton.js';

const PYTHON_CLIENTS = fileURLToPath(new URL('python-clients.py', import.meta.url));
const CITIES = ['Oslo', 'Bergen'];
const CALLS = CITIES.map(
  (city) => `<tool_call>\n{"name": "weather", "arguments": {"city": "${city}"}}\n</tool_call>`,
).join('\n');

/** Gives the cities that the client looked up, and its last answer. */
type ToolLoop = (prompt: string) => Promise<{ cities: string[]; text: string }>;

describeOnTriton('a tool loop through the Responses API', () => {
  let triton: ScriptedTriton;
  let gateway: Gateway;
  let python: string;

  beforeAll(async () => {
    [triton, python] = await Promise.all([startScriptedTriton([MODEL]), pythonWithSdks()]);
    gateway = await startGateway({ args: ['--triton', triton.address] });
  });
  afterAll(async () => {
    await gateway?.stop();
    await triton?.stop();
  });

  const nodeSdk =
    (stream: boolean): ToolLoop =>
    async (prompt) => {
      const { responses } = gateway.client;
      const parameters = { type: 'object', properties: { city: { type: 'string' } } };
      const tools = [{ type: 'function' as const, name: 'weather', parameters, strict: false }];
      const ask = (turn: object) =>
        stream
          ? responses.stream({ model: MODEL, tools, ...turn }).finalResponse()
          : responses.create({ model: MODEL, tools, ...turn });
      const asked = await ask({ input: prompt });
      const calls = asked.output.filter((item) => item.type === 'function_call');
      const answer = await ask({
        previous_response_id: asked.id,
        input: calls.map(({ call_id }) => ({
          type: 'function_call_output',
          call_id,
          output: 'sleet',
        })),
      });
      const cities = calls.map((call) => JSON.parse(call.arguments).city);
      return { cities, text: answer.output_text };
    };

  const aiSdk =
    (stream: boolean, options = {}): ToolLoop =>
    async (prompt) => {
      const cities: string[] = [];
      const weather = tool({
        inputSchema: z.object({ city: z.string() }),
        execute: ({ city }) => (cities.push(city), 'sleet'),
      });
      const request = {
        model: createOpenAI({ baseURL: `${gateway.url}/v1`, apiKey: 'unused' })(MODEL),
        prompt,
        tools: { weather },
        stopWhen: stepCountIs(3),
        maxRetries: 0,
        providerOptions: { openai: options },
      };
      const result = stream ? streamText(request) : await generateText(request);
      expect((await result.response).id).toMatch(/^resp_/);
      expect(await result.finishReason).toBe('stop');
      return { cities, text: await result.text };
    };

  const inPython =
    (client: string): ToolLoop =>
    async (prompt) => {
      const args = [PYTHON_CLIENTS, client, `${gateway.url}/v1`, MODEL, prompt];
      const env = { ...process.env, OPENAI_AGENTS_DISABLE_TRACING: '1', NO_PROXY: '127.0.0.1' };
      return JSON.parse((await promisify(execFile)(python, args, { env })).stdout);
    };

  it.each([
    ['the Node SDK, whole', nodeSdk(false)],
    ['the Node SDK, streamed', nodeSdk(true)],
    ['the AI SDK, whole', aiSdk(false)],
    ['the AI SDK, streamed', aiSdk(true)],
    ['the AI SDK, storing nothing', aiSdk(true, { store: false })],
    ['the Python SDK, whole', inPython('sdk-whole')],
    ['the Python SDK, streamed', inPython('sdk-streamed')],
    ['the Python SDK, dropped and resumed', inPython('sdk-resumed')],
    ['the Agents SDK, whole', inPython('agents-whole')],
    ['the Agents SDK, streamed', inPython('agents-streamed')],
  ])('is completed by %s', async (tag, loop) => {
    const prompt = script({
      tag,
      say: `<think>Two cities.</think>Looking.\n${CALLS}`,
      replies: [{ when: 'sleet', say: 'Take a coat.' }],
    });
    const { cities, text } = await loop(prompt);
    expect([cities.toSorted(), text]).toEqual([CITIES.toSorted(), 'Take a coat.']);

    const [, second, ...others] = triton.journal.generations(tag);
    expect(others).toEqual([]);
    expect(second.prompt).toMatch(/Looking\.\n<tool_call>.*"Oslo".*"Bergen".*sleet.*sleet/s);
  });
});
