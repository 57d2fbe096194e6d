import { isObject } from './json.js';

/** A value inside the Jinja library's interpreter. */
interface JinjaValue {
  readonly type: string;
  readonly value: unknown;
}

type SyntaxNode = Record<string, unknown>;

const FUNCTION_NAME = 'python str';
/** What `{{ … }}` can hold that is not already text. */
const PRINTED = new Set<unknown>(['Identifier', 'MemberExpression', 'Ternary', 'FilterExpression']);
/** Python applies these to the `str` of any value. */
const TEXT_FILTERS = new Set<unknown>(['upper', 'lower', 'capitalize', 'title', 'trim']);
const BLOCKS = new Set(['body', 'alternate', 'defaultBlock']);
const ESCAPES: Readonly<Record<string, string>> = {
  '\\': '\\\\',
  '\n': '\\n',
  '\r': '\\r',
  '\t': '\\t',
};

/** Must be among the variables of a template that has been through `printAsPython`. */
export const PYTHON_STR = { [FUNCTION_NAME]: ([value]: [JinjaValue]): string => str(value) };

/**
 * The library prints `true`, JSON and nothing where Python prints `True`, `{'a': 1}` and `None`, and
 * its `string` filter throws on null. Templates print schemas and arguments in these ways, so this
 * changes a parsed template to print through `str`.
 */
export function printAsPython(node: unknown): unknown {
  if (Array.isArray(node)) return node.map(printAsPython);
  if (!isObject(node)) return node;
  const fields = node as SyntaxNode;
  for (const [key, child] of Object.entries(fields)) {
    const changed = printAsPython(child);
    fields[key] =
      BLOCKS.has(key) && Array.isArray(changed)
        ? changed.map((statement: SyntaxNode) =>
            PRINTED.has(statement.type) ? callStr(statement) : statement,
          )
        : changed;
  }
  const { type, filter, operand, operator, left, right } = fields;
  if (type === 'FilterExpression' && isObject(filter) && filter.value === 'string')
    return callStr(operand);
  if (type === 'FilterExpression' && isObject(filter) && TEXT_FILTERS.has(filter.value))
    fields.operand = callStr(operand);
  if (type === 'BinaryExpression' && isObject(operator) && operator.value === '~') {
    Object.assign(fields, { left: callStr(left), right: callStr(right) });
  }
  return node;
}

/** The library unwraps a function's arguments but not a list's items, so a list keeps the type. */
function callStr(expression: unknown): SyntaxNode {
  return {
    type: 'CallExpression',
    callee: { type: 'Identifier', value: FUNCTION_NAME },
    args: [{ type: 'ArrayLiteral', value: [expression] }],
  };
}

function str(item: JinjaValue): string {
  if (item.type === 'UndefinedValue') return '';
  return typeof item.value === 'string' ? item.value : repr(item);
}

function repr({ type, value }: JinjaValue): string {
  if (typeof value === 'string') return quote(value);
  if (typeof value === 'boolean') return value ? 'True' : 'False';
  if (typeof value === 'number')
    return type === 'FloatValue' && Number.isInteger(value) ? value.toFixed(1) : String(value);
  if (Array.isArray(value)) return `[${value.map(repr).join(', ')}]`;
  if (!(value instanceof Map)) return 'None';
  const entries = [...(value as Map<string, JinjaValue>)];
  return `{${entries.map(([key, item]) => `${quote(key)}: ${repr(item)}`).join(', ')}}`;
}

function quote(text: string): string {
  const escaped = text.replace(/[\\\p{Cc}]/gu, (character) => {
    return ESCAPES[character] ?? `\\x${character.charCodeAt(0).toString(16).padStart(2, '0')}`;
  });
  return text.includes("'") && !text.includes('"')
    ? `"${escaped}"`
    : `'${escaped.replaceAll("'", "\\'")}'`;
}
