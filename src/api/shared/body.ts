/** From a body's bytes to what its route makes of them, on whichever thread their size calls for. */
import { GatewayError, messageOf } from '../../core/errors.js';
import { MAX_JSON_VALUES, measureJson } from '../../core/json-size.js';
import { keepAsWritten } from '../../core/json.js';
import { Pacer } from '../../core/pacer.js';
import type { Limits } from '../../core/settings.js';
import { DIRECT_BYTES, type Task, type TaskContext, type TaskRunner } from '../../core/task.js';
import { type Gathered, gatherIgnored } from './ignored.js';
import { isObject } from './normalize.js';
import type { Exchange } from './protocol.js';

/** The fields that can hold a client's own JSON. A body without them needs no second look. */
const PASSED_ON = [
  'tools',
  'functions',
  'response_format',
  'structured_outputs',
  'guided_json',
  'text',
  'chat_template_kwargs',
  'metadata',
];

const UTF8 = new TextDecoder('utf-8', { fatal: true });
const UTF16 = new TextDecoder('utf-16le');

export type BodyTask<Parsed> = Task<{ bytes: Uint8Array; limits: Limits }, Gathered<Parsed>>;

/** The task that parses one route's body. `module` must export it as `name`. */
export function bodyTask<Parsed>(
  module: string,
  name: string,
  parse: (body: unknown, limits: Limits) => Parsed,
  seal?: (parsed: Parsed) => Parsed,
  passedOn: readonly string[] = PASSED_ON,
): BodyTask<Parsed> {
  return {
    module,
    name,
    run: ({ bytes, limits }) => gatherIgnored(() => parse(jsonOf(bytes, limits, passedOn), limits)),
    seal: seal && (({ value, ignored }) => ({ value: seal(value), ignored })),
  };
}

/** Starting any request takes about as long as parsing and rendering this much. */
const START_BYTES = 8 * 1024;

/** A client's pool of connections can bring a thousand requests in one turn of the event loop. */
const starts = new Pacer(DIRECT_BYTES);

export interface BodyServices {
  readonly tasks: TaskRunner;
  readonly limits: Limits;
}

export async function parseBody<Parsed>(
  exchange: Exchange,
  task: BodyTask<Parsed>,
  { tasks, limits }: BodyServices,
): Promise<Parsed> {
  const bytes = exchange.takeBody();
  // A larger body is a worker's.
  const turn = starts.wait(START_BYTES + (bytes.length > DIRECT_BYTES ? 0 : bytes.length));
  if (turn) await turn;
  // Even if its client has left: only the body says under which model to report that.
  const context = { caller: exchange.caller };
  const { value, ignored } = await tasks.run(task, { bytes, limits }, bytes.length, context);
  if (ignored) exchange.caller.noteIgnored?.(ignored);
  return value;
}

export function taskContextOf(exchange: Exchange): TaskContext {
  return { caller: exchange.caller, isWanted: () => exchange.isConnected };
}

function jsonOf(received: Uint8Array, limits: Limits, passedOn: readonly string[]): unknown {
  if (received.length === 0) return undefined;
  // Windows PowerShell saves files as UTF-16.
  const isUtf16 = received[0] === 0xff && received[1] === 0xfe;
  const bytes = isUtf16 ? Buffer.from(UTF16.decode(received)) : received;
  const { depth, values } = measureJson(bytes);
  if (depth > limits.nesting) {
    const message = `The body is nested more than ${limits.nesting} levels deep (limits.nesting).`;
    throw new GatewayError('invalid_request', message);
  }
  if (values > MAX_JSON_VALUES) {
    const message = `The body has ${values} JSON values and keys, past the limit of ${MAX_JSON_VALUES}.`;
    throw new GatewayError('request_too_large', message);
  }
  try {
    const text = UTF8.decode(bytes);
    const body: unknown = JSON.parse(text);
    if (isObject(body) && passedOn.some((field) => body[field])) keepAsWritten(body, text);
    return body;
  } catch (thrown) {
    const message = `The body is not JSON in UTF-8: ${messageOf(thrown)}`;
    throw new GatewayError('invalid_request', message);
  }
}
