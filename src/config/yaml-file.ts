import { isAlias, isMap, isNode, isScalar, isSeq, LineCounter, parseDocument, visit } from 'yaml';
import type { Document, ErrorCode } from 'yaml';
import { ConfigError } from './config-error.js';
import type { KeyPath, Written } from './conform.js';

/** The parser's own messages can quote the file, and so a key. */
const SYNTAX_PROBLEMS: Partial<Record<ErrorCode, string>> = {
  BAD_INDENT: 'The indentation is uneven, or a bracket is not closed.',
  TAB_AS_INDENT: 'Indent with spaces, not tabs.',
  DUPLICATE_KEY: 'This key is given twice.',
  MULTIPLE_DOCS: 'A second document starts here; keep one.',
  MISSING_CHAR: 'A quote, bracket, comma, colon or space is missing.',
  BAD_DQ_ESCAPE: 'Put text with backslashes in single quotes.',
};
const GENERAL_PROBLEM =
  'Check the indentation and the space after each colon, and quote values with punctuation.';

/** What comes along when YAML is copied from a web page. */
const PASTED = /^(```)|\u00a0/m;

export interface YamlFile {
  readonly content: Written;
  /** Refuses at the line of a key, or of the nearest one around it. */
  refuse(path: KeyPath, problem: string): never;
}

export function parseYaml(source: string, fileName: string): YamlFile {
  const lineCounter = new LineCounter();
  const text = source.replace(/\r\n?/g, '\n');
  const document = parseDocument(text, { lineCounter, merge: true, prettyErrors: false });
  const lineAt = (offset: number): number => Math.max(1, lineCounter.linePos(offset).line);
  const refuseAt = (offset: number, problem: string): never => {
    const pasted = PASTED.exec(text);
    const hint = pasted
      ? ` Line ${lineAt(pasted.index)} has ${pasted[1] ? 'a Markdown fence' : 'a no-break space'}.`
      : '';
    throw new ConfigError(`${fileName}:${lineAt(offset)}: ${problem}${hint}`);
  };
  const refuse = (offset: number, problem: string): never =>
    refuseAt(offset, `This is not valid YAML. ${problem}`);

  const [fault] = [...document.errors, ...document.warnings];
  if (fault) refuse(fault.pos[0], SYNTAX_PROBLEMS[fault.code] ?? GENERAL_PROBLEM);
  visit(document, {
    Scalar(_, node) {
      if (typeof node.value === 'number' || typeof node.value === 'boolean') {
        node.value = node.source;
      }
    },
    Alias(_, node) {
      if (!node.resolve(document)) refuse(node.range?.[0] ?? 0, 'Quote text that starts with *.');
    },
  });
  try {
    const content = document.toJS({ mapAsMap: true, maxAliasCount: 10_000 }) as Written;
    return { content, refuse: (path, problem) => refuseAt(offsetOf(document, path), problem) };
  } catch {
    return refuse(0, 'An alias expands too far, or "<<" merges something that is not a mapping.');
  }
}

function offsetOf(document: Document, path: KeyPath): number {
  let node: unknown = document.contents;
  let offset = 0;
  for (const step of path) {
    if (isAlias(node)) node = node.resolve(document);
    let start: unknown;
    if (typeof step === 'number') {
      // One value may stand for a list of one.
      if (isSeq(node)) start = node = node.items[step];
    } else if (isMap(node)) {
      const pair = node.items.find(({ key }) => isScalar(key) && key.value === step);
      start = pair?.key;
      node = pair?.value;
    }
    if (isNode(start) && start.range) offset = start.range[0];
  }
  return offset;
}
