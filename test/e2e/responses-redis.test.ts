import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { Redis } from 'ioredis';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { startRelay, type Relay } from '../../testbed/relay/relay.js';
import { startSimulator, type Simulator } from '../../testbed/simulator/simulator.js';
import { script } from '../../testbed/stand-ins/script.js';
import { ask, eventsOf, expectUnbroken, responsesClient, textOf } from '../responses/client.js';
import { startGateway, type Gateway } from '../support/gateway.js';
import { redisMissing, startRedis, type TestRedis } from '../support/redis.js';
import { describeOnTriton, startScriptedTriton, type ScriptedTriton } from '../support/triton.js';

const background = { background: true };
const held = (tag: string) => ({ tag, say: 'one two three four', pauseAfter: 2 });

describe.skipIf(redisMissing)('responses in Redis', () => {
  describeOnTriton('on two gateways and Triton 23.10', () => {
    let triton: ScriptedTriton;
    let relay: Relay;
    // A gateway's death is an abrupt close, so the one that dies has a simulator to itself.
    let simulator: Simulator;
    let server: TestRedis;
    let redis: Redis;
    let gateways: Gateway[] = [];
    let one: ReturnType<typeof responsesClient>;
    let other: typeof one;

    const gatewayOn = (address: string) =>
      startGateway({
        args: ['--triton', address],
        config: { redis: server.url, shutdown: { accept_seconds: 0, finish_seconds: 0 } },
      });

    beforeAll(async () => {
      [triton, simulator, server] = await Promise.all([
        startScriptedTriton(['ensemble'], { release: '23.10' }),
        startSimulator(),
        startRedis(),
      ]);
      relay = await startRelay(triton.address);
      redis = new Redis(server.url).on('error', () => undefined);
      gateways = await Promise.all([relay, relay, simulator].map((to) => gatewayOn(to.address)));
      [one, other] = gateways.map((gateway) => responsesClient(gateway));
    });
    afterAll(async () => {
      redis?.disconnect();
      await Promise.all(gateways.map((gateway) => gateway.stop()));
      await relay?.stop();
      await Promise.all([triton?.stop(), simulator?.stop(), server?.stop()]);
    });

    it('delivers each event once and in order, however often the stream drops', async () => {
      const hop = fc.record({ events: fc.integer({ min: 1, max: 12 }), elsewhere: fc.boolean() });
      const journeys = fc.sample(fc.array(hop, { minLength: 200, maxLength: 200 }), {
        seed: 1,
        numRuns: 4,
      });
      const say = 'The quick brown fox jumps over the lazy dog.';
      await Promise.all(
        journeys.map(async ([first, ...hops], index) => {
          const tag = `journey ${index}`;
          const steps = { tag, say, repeat: 8, tokensPerSecond: 60 };
          const seen = await eventsOf(one.stream(ask(steps, background)), first.events);
          const { id } = seen[0].response;
          for (const { events, elsewhere } of hops) {
            if (seen.at(-1).type === 'response.completed') break;
            const reply = (elsewhere ? other : one).resume(id, seen.at(-1).sequence_number);
            seen.push(...(await eventsOf(reply, events)));
          }
          expectUnbroken(seen);
          expect(textOf(seen)).toBe(say.repeat(8));
          expect(await eventsOf(other.resume(id))).toEqual(seen);
          expect(triton.journal.generations(tag)).toMatchObject([{ endReason: 'finished' }]);
        }),
      );
    });

    it.each(['cancel', 'delete'] as const)('lets another gateway %s, gently', async (verb) => {
      const { id } = (await one.create(ask(held(verb), background))).body;
      await triton.journal.waitFor(verb, 2);
      const { body } = await other[verb](id);
      expect(body).toMatchObject(verb === 'cancel' ? { status: 'cancelled' } : { deleted: true });
      expect((await triton.journal.waitFor(verb, 'ended')).endReason).toBe('stopped');
      expect((await one.get(id)).status).toBe(verb === 'cancel' ? 200 : 404);
    });

    it("completes the Node SDK's tool loop, a turn on each gateway", async () => {
      const parameters = { type: 'object', properties: { city: { type: 'string' } } };
      const tools = [{ type: 'function' as const, name: 'weather', parameters, strict: false }];
      const input = script({
        tag: 'loop',
        say: '<tool_call>\n{"name": "weather", "arguments": {"city": "Oslo"}}\n</tool_call>',
        replies: [{ when: 'sleet', say: 'Take a coat.' }],
      });
      const [first, second] = gateways.map(({ client }) => client.responses);
      const asked = await first.stream({ model: 'ensemble', input, tools }).finalResponse();
      const [call] = asked.output as any[];
      expect([call.name, JSON.parse(call.arguments)]).toEqual(['weather', { city: 'Oslo' }]);

      const result = {
        type: 'function_call_output',
        call_id: call.call_id,
        output: 'sleet',
      } as const;
      const turns = [
        { previous_response_id: asked.id, input: [result] },
        { store: false, input: [{ role: 'user', content: input }, call, result] },
      ];
      for (const turn of turns) {
        const answer = await second.create({ model: 'ensemble', tools, ...turn });
        expect(answer.output_text).toBe('Take a coat.');
      }
      const [, chained, resent] = triton.journal.generations('loop');
      expect(chained.prompt).toContain('{"city": "Oslo"}}\n</tool_call>');
      expect(chained.prompt).toBe(resent.prompt);
    });

    it('still reads what was stored in format 1', async () => {
      const fixture = new URL('../responses/fixtures/format-1.json', import.meta.url);
      const { key, fields } = JSON.parse(readFileSync(fixture, 'utf8'));
      await redis.hset(key, fields);
      const response = JSON.parse(fields.response);
      expect((await one.get(response.id)).body).toEqual(response);
      const events = await eventsOf(one.resume(response.id));
      expectUnbroken(events);
      expect([textOf(events), events.at(-1).response]).toEqual(['Take a coat.', response]);
      const { data } = (await one.get(`${response.id}/input_items?order=asc`)).body;
      expect(data.map(({ type }: any) => type)).toEqual([
        'message',
        'function_call',
        'function_call_output',
      ]);
      await one.create(ask({ tag: 'old' }, { previous_response_id: response.id }));
      expect(triton.journal.generations('old')[0].prompt).toMatch(/Oslo\?.*sleet.*Take a coat/s);

      await redis.hset(key, 'format', '2');
      expect((await one.get(response.id)).body.error.message).toContain('needs a newer gateway');
    });

    it('ends the response of a gateway that died as failed', async () => {
      const doomed = gateways[2];
      const seen = await eventsOf(
        responsesClient(doomed).stream(ask(held('doomed'), background)),
        7,
      );
      const { id } = seen[0].response;
      await doomed.stop();
      const rest = await other.resume(id, 6);
      // Ten seconds pass.
      await redis.hincrby(`breakwater:response:${id}`, 'lease', -10_000);
      seen.push(...(await eventsOf(rest)));
      expectUnbroken(seen);
      const { response } = seen.at(-1);
      expect(response).toMatchObject({
        status: 'failed',
        output: [{ content: [{ text: 'one two' }] }],
      });
      expect((await one.get(id)).body).toEqual(response);
    });

    it('writes on through a short outage, and reports what it cannot store', async () => {
      const { id } = (await one.create(ask(held('outage'), background))).body;
      await eventsOf(one.resume(id), 7);
      await redis.config('SET', 'maxmemory', '1');
      triton.resume('outage');
      await triton.journal.waitFor('outage', 'ended');
      for (const mode of [{}, background]) {
        const { status, body } = await one.create(ask({}, mode));
        expect([status, body.error.code]).toEqual([503, 'store_unavailable']);
      }
      const failed = (await eventsOf(one.stream(ask({})))).at(-1);
      expect(failed.response.error.message).toContain('store_unavailable');
      expect((await one.create(ask({}, { store: false }))).body.status).toBe('completed');

      await redis.config('SET', 'maxmemory', '0');
      const events = await eventsOf(other.resume(id));
      expectUnbroken(events);
      expect([textOf(events), events.at(-1).type]).toEqual([
        'one two three four',
        'response.completed',
      ]);
      expect(gateways[0].output()).not.toContain('@script');
    });

    it("stores its own responses' end at shutdown, and sends the others' followers on", async () => {
      const own = (await one.create(ask(held('own'), background))).body.id;
      const foreign = (await other.create(ask(held('foreign'), background))).body.id;
      await Promise.all([own, foreign].map((id) => eventsOf(one.resume(id), 7)));
      const following = await one.resume(foreign);
      gateways[0].kill('SIGTERM');
      const seen = await eventsOf(following);
      expect(seen.pop()).toMatchObject({
        type: 'error',
        code: 'shutting_down',
        sequence_number: 6,
      });
      expect(await gateways[0].exited).toMatchObject({ code: 0 });
      expect((await other.get(own)).body.error.message).toContain('shutting_down');

      triton.resume('foreign');
      seen.push(...(await eventsOf(other.resume(foreign, 6))));
      expectUnbroken(seen);
      expect(textOf(seen)).toBe('one two three four');
    });

    it('serves without Redis what need not be stored, and says why not the rest', async () => {
      await server.stop();
      expect((await other.create(ask({}, { store: false }))).body.status).toBe('completed');
      const { status, body } = await other.create(ask({}));
      expect([status, body.error.code]).toEqual([503, 'store_unavailable']);
      expect(await gateways[1].waitForLog('response not stored')).toMatchObject({ level: 'warn' });
    });

    it('has shown Triton no reset', async () => {
      await relay.until(({ openStreams }) => openStreams === 0);
      expect(relay.counts.streams).toBeGreaterThan(4);
      expect(relay.counts).toMatchObject({ resets: 0, abruptCloses: 0 });
      expect(triton.server.alive()).toBe(true);
    });
  });
});
