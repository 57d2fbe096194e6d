import { expect } from 'vitest';
import { script, type Script } from '../../testbed/stand-ins/script.js';
import { SseLog } from '../support/sse.js';

export const MODEL = 'ensemble';

export const ask = (steps: Script, fields: object = {}) => ({
  model: MODEL,
  input: script(steps),
  ...fields,
});

/** Calls `/v1/responses` and the paths under it, without an SDK in the way. */
export function responsesClient({ url }: { url: string }, key = 'unused') {
  const send = (method: string, path: string, body?: object) =>
    fetch(`${url}/v1/responses${path}`, {
      method,
      headers: { authorization: `Bearer ${key}`, 'content-type': 'application/json' },
      body: body && JSON.stringify(body),
    });
  const json = async (reply: Promise<Response>) => {
    const response = await reply;
    return { status: response.status, body: (await response.json()) as any };
  };
  return {
    create: (body: object) => json(send('POST', '', body)),
    get: (path: string) => json(send('GET', `/${path}`)),
    cancel: (id: string) => json(send('POST', `/${id}/cancel`)),
    delete: (id: string) => json(send('DELETE', `/${id}`)),
    stream: (body: object) => send('POST', '', { ...body, stream: true }),
    resume: (id: string, after = -1) => send('GET', `/${id}?stream=true&starting_after=${after}`),
  };
}

/** Reads a stream to its end, or takes that many events and hangs up. */
export async function eventsOf(reply: Promise<Response> | Response, count = Infinity) {
  const response = await reply;
  expect(response.headers.get('content-type')).toContain('text/event-stream');
  const log = new SseLog();
  for await (const bytes of response.body!) {
    log.feed(bytes);
    if (log.chunks.length >= count) break;
  }
  expect(log.events.map(({ event }) => event)).toEqual(log.chunks.map(({ type }) => type));
  return log.chunks.slice(0, count);
}

export const textOf = (events: any[]) =>
  events.map((event) => (event.type === 'response.output_text.delta' ? event.delta : '')).join('');

export function expectUnbroken(events: any[]) {
  expect(events.map((event) => event.sequence_number)).toEqual(events.map((_, index) => index));
}
