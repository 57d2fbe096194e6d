import { createParser, type EventSourceMessage } from 'eventsource-parser';

/** Gathers a server-sent event stream from pieces of any size. */
export class SseLog {
  readonly events: EventSourceMessage[] = [];
  /** Such as heartbeats. */
  readonly comments: string[] = [];
  /** Each event's data, parsed, apart from `[DONE]`. */
  readonly chunks: any[] = [];
  /** The text of a chat or completions stream, all choices together. */
  text = '';
  /** The chunks that carried text. */
  textChunks = 0;
  done = false;
  readonly #decoder = new TextDecoder();
  readonly #parser = createParser({
    onEvent: (event) => this.#add(event),
    onComment: (comment) => this.comments.push(comment),
  });

  feed(bytes: Uint8Array) {
    this.#parser.feed(this.#decoder.decode(bytes, { stream: true }));
  }

  /** The error frame's `error`, if the stream had one. */
  get error() {
    return this.chunks.find((chunk) => chunk.error)?.error;
  }

  #add(event: EventSourceMessage) {
    this.events.push(event);
    if (event.data === '[DONE]') return void (this.done = true);
    const chunk = JSON.parse(event.data);
    const text = chunk.choices?.map((one: any) => one.delta?.content ?? one.text ?? '').join('');
    this.chunks.push(chunk);
    this.text += text ?? '';
    if (text) this.textChunks++;
  }
}

/** Reads a `fetch` response to its end. */
export async function readSse(response: Response) {
  const log = new SseLog();
  for await (const bytes of response.body!) log.feed(bytes);
  return log;
}
