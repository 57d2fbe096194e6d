/** The simulator as a process. It prints one JSON line once it listens, and keeps no journal. */
import { parseArgs } from 'node:util';
import { KINDS, type Kind } from '../stand-ins/kinds.js';
import type { Script } from '../stand-ins/script.js';
import { startSimulator } from './simulator.js';

const text = { type: 'string' } as const;
const { values } = parseArgs({
  options: {
    host: text,
    port: text,
    version: text,
    models: text,
    tokenizer: text,
    slots: text,
    'context-length': text,
    defaults: text,
  },
});
const numberOf = (value?: string): number | undefined => (value ? Number(value) : undefined);

const models = values.models?.split(',') as Kind[] | undefined;
const unknown = models?.find((kind) => !KINDS.includes(kind));
if (unknown) throw new Error(`'${unknown}' is not one of ${KINDS.join(', ')}.`);

const { address, port } = await startSimulator({
  host: values.host,
  port: numberOf(values.port),
  version: values.version,
  models,
  tokenizer: values.tokenizer,
  slots: numberOf(values.slots),
  contextLength: numberOf(values['context-length']),
  defaults: JSON.parse(values.defaults ?? '{}') as Script,
  record: false,
});
console.log(JSON.stringify({ msg: 'listening', address, port }));
