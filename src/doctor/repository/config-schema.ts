import { closest } from 'fastest-levenshtein';
import type { Field } from './text-proto.js';

/** A pattern is for a bare word. What is `unchecked` may hold anything. */
type Type = 'string' | 'unchecked' | { readonly word: RegExp; readonly wanted: string } | Message;
interface Message {
  /** A name that ends in `[]` may be repeated. */
  readonly fields: Readonly<Record<string, Type>>;
}

const INTEGER = { word: /^-?(?:\d+|0x[\da-f]+)$/i, wanted: 'an integer' };
const BOOLEAN = { word: /^(?:[Tt]rue|[Ff]alse|[tf01])$/, wanted: 'true or false' };
const DATA_TYPE = {
  word: /^(?:TYPE_(?:INVALID|BOOL|U?INT(?:8|16|32|64)|FP(?:16|32|64)|BF16|STRING)|\d+)$/,
  wanted: 'a type such as TYPE_INT32 or TYPE_STRING',
};
const KIND = { word: /^(?:KIND_(?:AUTO|GPU|CPU|MODEL)|\d)$/, wanted: 'a kind such as KIND_CPU' };

const unchecked = (names: string): Message['fields'] =>
  Object.fromEntries(names.split(' ').map((name) => [`${name}[]`, 'unchecked']));

const TENSOR: Message['fields'] = {
  name: 'string',
  data_type: DATA_TYPE,
  'dims[]': INTEGER,
  ...unchecked('reshape is_shape_tensor is_non_linear_format_io'),
};
const NAME_MAP: Message = { fields: { key: 'string', value: 'string' } };
const STEP: Message['fields'] = {
  model_name: 'string',
  model_version: INTEGER,
  model_namespace: 'string',
  'input_map[]': NAME_MAP,
  'output_map[]': NAME_MAP,
};

/** Triton's ModelConfig, in depth only where language models' configurations get edited. */
const MODEL_CONFIG: Message = {
  fields: {
    name: 'string',
    platform: 'string',
    backend: 'string',
    runtime: 'string',
    default_model_filename: 'string',
    max_batch_size: INTEGER,
    'input[]': {
      fields: { ...TENSOR, optional: BOOLEAN, ...unchecked('format allow_ragged_batch') },
    },
    'output[]': { fields: { ...TENSOR, label_filename: 'string' } },
    'parameters[]': { fields: { key: 'string', value: { fields: { string_value: 'string' } } } },
    'instance_group[]': {
      fields: {
        count: INTEGER,
        kind: KIND,
        'gpus[]': INTEGER,
        ...unchecked('name rate_limiter secondary_devices profile passive host_policy'),
      },
    },
    model_transaction_policy: { fields: { decoupled: BOOLEAN } },
    ensemble_scheduling: { fields: { 'step[]': { fields: STEP }, max_inflight_requests: INTEGER } },
    ...unchecked('version_policy batch_input batch_output optimization dynamic_batching'),
    ...unchecked('sequence_batching cc_model_filenames metric_tags model_warmup model_operations'),
    ...unchecked('model_repository_agents response_cache model_metrics'),
  },
};

export interface Violation {
  readonly text: string;
  readonly line: number;
}

/** What Triton's parser would refuse in a file whose syntax is sound. Placeholders aside. */
export function violationsIn(parent: Field, { fields }: Message = MODEL_CONFIG): Violation[] {
  const seen = new Set<string>();
  return parent.fields.flatMap((field) => {
    const { name, line } = field;
    const single = Object.hasOwn(fields, name);
    const type = fields[single ? name : `${name}[]`];
    if (!type) {
      const names = Object.keys(fields).map((known) => known.replace('[]', ''));
      const nearest = closest(name.slice(0, 60), names);
      return [{ line, text: `There is no field '${name}' here. The nearest is '${nearest}'.` }];
    }
    if (single && seen.has(name)) return [{ line, text: `'${name}' is given more than once.` }];
    seen.add(name);
    return violationsOfType(field, type);
  });
}

function violationsOfType(field: Field, type: Type): Violation[] {
  const { name, line, scalar } = field;
  const needs = (wanted: string): Violation[] => [{ line, text: `'${name}' needs ${wanted}.` }];
  if (type === 'unchecked' || scalar?.kind === 'placeholder') return [];
  if (type === 'string') return scalar?.kind === 'string' ? [] : needs('a string in quotes');
  if ('fields' in type) return scalar ? needs('a block in braces') : violationsIn(field, type);
  const fits = scalar?.kind === 'word' && type.word.test(scalar.text);
  return fits ? [] : needs(`${type.wanted}, without quotes`);
}
