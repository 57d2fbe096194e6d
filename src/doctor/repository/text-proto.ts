import { TextProtoError, type Token, tokenize } from './text-proto-tokens.js';

const MAX_DEPTH = 32;
const CLOSERS: Readonly<Record<string, string>> = { '{': '}', '<': '>' };

/** A field with a scalar or with fields of its own. Each element of a list is one `Field`. */
export interface Field {
  readonly name: string;
  readonly line: number;
  readonly scalar?: Token;
  readonly fields: readonly Field[];
}

/** Reads protobuf's text format without a schema, keeping each field's line. */
export function parseTextProto(source: string): Field {
  return { name: '', line: 1, fields: new Parser(tokenize(source)).fields(undefined, 0) };
}

export function fieldsNamed(parent: Field | undefined, name: string): Field[] {
  return parent?.fields.filter((field) => field.name === name) ?? [];
}

export function fieldAt(parent: Field | undefined, ...path: string[]): Field | undefined {
  return path.reduce((field, name) => fieldsNamed(field, name).at(-1), parent);
}

export function textAt(parent: Field | undefined, ...path: string[]): string | undefined {
  return fieldAt(parent, ...path)?.scalar?.text;
}

class Parser {
  #position = 0;

  constructor(private readonly tokens: readonly Token[]) {}

  /** The fields up to what closes `opener`, or up to the end. */
  fields(opener: Token | undefined, depth: number): Field[] {
    if (depth > MAX_DEPTH) throw new TextProtoError('The nesting is too deep.', this.#next.line);
    const fields: Field[] = [];
    while (opener ? !this.#accept(CLOSERS[opener.text]) : this.#next.kind !== 'end') {
      if (opener && this.#next.kind === 'end') {
        throw new TextProtoError(`This '${opener.text}' is never closed.`, opener.line);
      }
      this.#field(fields, depth);
      if (!this.#accept(',')) this.#accept(';');
    }
    return fields;
  }

  get #next(): Token {
    return this.tokens[this.#position] ?? { kind: 'end', text: '', line: 1 };
  }

  #field(into: Field[], depth: number): void {
    const { kind, text: name } = this.#next;
    if (kind !== 'word' || !/^[a-z_]\w*$/i.test(name)) throw this.#expected('a field name');
    this.#position++;
    const hasColon = this.#accept(':');
    if (!this.#accept('[')) into.push(this.#value(name, hasColon, depth));
    else if (!this.#accept(']')) {
      do into.push(this.#value(name, hasColon, depth));
      while (this.#accept(','));
      if (!this.#accept(']')) throw this.#expected("',' or ']'");
    }
  }

  #value(name: string, hasColon: boolean, depth: number): Field {
    const first = this.#next;
    const { line } = first;
    if (this.#accept('{') || this.#accept('<')) {
      return { name, line, fields: this.fields(first, depth + 1) };
    }
    if (first.kind === 'symbol' || first.kind === 'end') throw this.#expected('a value');
    if (!hasColon) throw this.#expected(`':' after '${name}'`);
    let { text } = first;
    this.#position++;
    // Adjacent strings are one string.
    for (; first.kind === 'string' && this.#next.kind === 'string'; this.#position++) {
      text += this.#next.text;
    }
    return { name, line, scalar: { ...first, text }, fields: [] };
  }

  #accept(symbol: string | undefined): boolean {
    const found = this.#next.kind === 'symbol' && this.#next.text === symbol;
    if (found) this.#position++;
    return found;
  }

  #expected(what: string): TextProtoError {
    const { kind, text, line } = this.#next;
    const found = kind === 'end' ? 'the end of the file' : `'${text.slice(0, 60)}'`;
    return new TextProtoError(`Expected ${what}, found ${found}.`, line);
  }
}
