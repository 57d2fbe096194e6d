import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { type Simulator, startSimulator } from '../../../testbed/simulator/simulator.js';
import { script } from '../../../testbed/stand-ins/script.js';
import { TOKENIZERS } from '../../../testbed/stand-ins/tokenizers.js';
import { BUILD, ROOT } from '../../support/build.js';
import { type Gateway, startGateway } from '../../support/gateway.js';
import { startRedis, type TestRedis } from '../../support/redis.js';
import { builtRelease, hasCommit, RELEASES } from './releases.js';

const model = 'tensorrt_llm';
const [MAIN_KEY, COUNTED_KEY] = ['sk-main', 'sk-counted'];
const TOOL = {
  type: 'function',
  name: 'weather',
  parameters: { type: 'object' },
  strict: false,
} as const;
const CALL = '<tool_call>\n{"name": "weather", "arguments": {"city": "Oslo"}}\n</tool_call>';

/** Today's build is joined into a few files, so a module of it is read from the source. */
const moduleOf = (dist: string, name: string) =>
  import(dist === BUILD ? join(ROOT, 'src', `${name}.ts`) : join(dist, `${name}.js`));

/** Each place in a JSON value, with the items of a list taken as one. */
function pathsOf(value: unknown, path = ''): string[] {
  if (typeof value !== 'object' || value === null) return [path];
  return Object.entries(value).flatMap(([key, item]) =>
    pathsOf(item, `${path}.${Array.isArray(value) ? '*' : key}`),
  );
}

/** Each key of a config schema, with each value where it has a list of them. */
function configKeys(rule: any, path = ''): string[] {
  const children = { ...rule.properties, '*': rule.items ?? rule.values };
  return [
    `${path}: ${rule.type}`,
    ...(rule.enum ?? []).map((value: string) => `${path} = ${value}`),
    ...Object.entries(children).flatMap(([key, child]) =>
      child ? configKeys(child, `${path}.${key}`) : [],
    ),
  ];
}

/** Each metric with its type, and each series with the names of its labels. */
const metricsOf = (text: string) =>
  text
    .split('\n')
    .filter((line) => /^(# TYPE )?breakwater_/.test(line))
    .map((line) => (line.startsWith('#') ? line : line.replace(/="(\\.|[^"])*"| \S+$/g, '')));

for (const commit of RELEASES) {
  // A shallow clone lacks the release. CI must not pass without it.
  describe.skipIf(!hasCommit(commit) && !process.env.CI)(`what release ${commit} offered`, () => {
    let folder: string, triton: Simulator, redis: TestRedis, old: Gateway, now: Gateway;

    const get = (gateway: Gateway, path: string) =>
      fetch(gateway.url + path, { headers: { authorization: `Bearer ${MAIN_KEY}` } });

    /** Fails with the names that the release has and this build lacks. */
    async function expectKept(
      namesOf: (dist: string, gateway: Gateway) => Promise<string[]> | string[],
    ) {
      const offered = await namesOf(join(folder, 'dist'), old);
      const kept = new Set(await namesOf(BUILD, now));
      expect(offered.length).toBeGreaterThan(3);
      expect(offered.filter((name) => !kept.has(name))).toEqual([]);
    }

    beforeAll(async () => {
      [folder, triton, redis] = await Promise.all([
        builtRelease(commit),
        startSimulator({ models: [model], tokenizer: TOKENIZERS.qwen3 }),
        startRedis(),
      ]);
      const keys = [
        { name: 'main', key: MAIN_KEY },
        { name: 'counted', key: COUNTED_KEY, requests_per_minute: 10, tokens_per_minute: 10_000 },
      ];
      const config = {
        triton: triton.address,
        tokenizer: TOKENIZERS.qwen3,
        redis: redis.url,
        keys,
      };
      const options = { config, apiKey: MAIN_KEY };
      [old, now] = await Promise.all([
        startGateway({ ...options, cli: join(folder, 'dist/main/cli.js') }),
        startGateway(options),
      ]);
    });

    afterAll(async () => {
      await Promise.all([old?.stop(), now?.stop()]);
      await Promise.all([triton?.stop(), redis?.stop()]);
    });

    it.each(['serve', 'doctor'])('keeps the flags and variables of %s', (command) =>
      expectKept((dist) => {
        const help = execFileSync(process.execPath, [join(dist, 'main/cli.js'), command, '--help']);
        return String(help).match(/--[a-z][a-z-]+|BREAKWATER_[A-Z_]+/g) ?? [];
      }),
    );

    it('keeps every config key and choice', () =>
      expectKept(async (dist) => configKeys((await moduleOf(dist, 'config/schema')).CONFIG_RULE)));

    it('reads its example configs as it did', async () => {
      const examples = readdirSync(join(folder, 'config'));
      expect(examples).not.toEqual([]);
      for (const example of examples) {
        const read = async (dist: string) => {
          const { loadSettings } = await moduleOf(dist, 'config/load');
          const args = ['--config', join(folder, 'config', example)];
          const { host, adminPort, redis, corsOrigins, keys, models } = loadSettings(args, {
            TEAM_A_KEY: 'sk-a',
          });
          return { host, adminPort, redis, corsOrigins, keys, models };
        };
        const before = JSON.parse(JSON.stringify(await read(join(folder, 'dist'))));
        expect(JSON.parse(JSON.stringify(await read(BUILD)))).toMatchObject(before);
      }
    });

    it('keeps every finding id', () =>
      expectKept(async (dist) =>
        (await moduleOf(dist, 'diagnosis/rules')).RULES.map(({ id }: any) => id),
      ));

    it('keeps every route, and every field of its body', () =>
      expectKept(async (_, gateway) => {
        const { paths } = (await (await get(gateway, '/openapi.json')).json()) as any;
        return Object.entries<any>(paths).flatMap(([path, methods]) =>
          Object.entries<any>(methods).flatMap(([method, { requestBody }]) =>
            [
              '',
              ...Object.keys(requestBody?.content['application/json'].schema.properties ?? {}),
            ].map((field) => `${method} ${path} ${field}`),
          ),
        );
      }));

    it('keeps the fields of its answers, its log line and its status, and its metrics', () =>
      expectKept(async (_, gateway) => {
        const chat = await gateway.client.chat.completions.create({
          model,
          messages: [{ role: 'user', content: script({ say: `<think>Hm.</think>${CALL}` }) }],
          tools: [{ type: 'function', function: TOOL }],
        });
        const completion = await gateway.client.completions.create({ model, prompt: 'Hi' });
        const response = await gateway.client.responses.create({ model, input: 'Hi' });
        const line = await gateway.settled(chat._request_id!);
        const status = await (await get(gateway, '/status')).json();
        const { data: models } = await gateway.client.models.list();
        return [
          ...pathsOf({ chat, completion, response, line, status, models }),
          ...metricsOf(await (await get(gateway, '/metrics')).text()),
        ];
      }));

    it('opens the responses that it stored, and goes on from them', async () => {
      const replies = [{ when: 'Sleet', say: 'It sleets.' }];
      const input = `Ça va? ${script({ say: `<think>Hm.</think>${CALL}`, replies })}`;
      const { id, output } = await old.client.responses.create({
        model,
        input,
        tools: [TOOL],
        metadata: { a: 'b' },
      });
      expect(output.map(({ type }) => type)).toEqual(['reasoning', 'function_call']);
      const events = await old.client.responses.create({
        model,
        input: 'Hi',
        background: true,
        stream: true,
      });
      let background = '';
      for await (const event of events)
        if (event.type === 'response.completed') background = event.response.id;

      for (const path of [id, `${id}/input_items`, background, `${background}?stream=true`]) {
        const [before, after] = await Promise.all(
          [old, now].map((it) => get(it, `/v1/responses/${path}`)),
        );
        expect([before.status, after.status]).toEqual([200, 200]);
        expect(await after.text()).toBe(await before.text());
      }
      const next = await now.client.responses.create({
        model,
        previous_response_id: id,
        input: [
          { type: 'function_call_output', call_id: (output[1] as any).call_id, output: 'Sleet' },
        ],
        tools: [TOOL],
      });
      expect(next.output_text).toBe('It sleets.');
    });

    it('counts on from its counters', async () => {
      const remainingAfter = async (gateway: Gateway) => {
        const { data, response, request_id } = await gateway.client
          .withOptions({ apiKey: COUNTED_KEY })
          .completions.create({ model, prompt: 'Hi', max_tokens: 2 })
          .withResponse();
        await gateway.settled(request_id!);
        const left = (what: string) =>
          Number(response.headers.get(`x-ratelimit-remaining-${what}`));
        return {
          requests: left('requests'),
          tokens: left('tokens'),
          used: data.usage!.total_tokens,
        };
      };
      const { requests, tokens, used } = await remainingAfter(old);
      expect(await remainingAfter(now)).toEqual({
        requests: requests - 1,
        tokens: tokens - used,
        used,
      });
    });
  });
}
