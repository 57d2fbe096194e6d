export interface Token {
  /** `placeholder` is a `${name}` that a template left where a value belongs. */
  readonly kind: 'word' | 'string' | 'placeholder' | 'symbol' | 'end';
  /** For a string, its value. */
  readonly text: string;
  readonly line: number;
}

export class TextProtoError extends Error {
  constructor(
    message: string,
    readonly line: number,
  ) {
    super(message);
  }
}

const TOKEN =
  /(?<blank>[ \t\r\n\v\f]+|#[^\n]*)|(?<word>[\w.+-]+)|(?<placeholder>\$\{\w+\})|(?<symbol>[:,;{}<>[\]])|(?<string>"[^"\\\n]*(?:\\.[^"\\\n]*)*"|'[^'\\\n]*(?:\\.[^'\\\n]*)*')/y;
const ESCAPE = /\\(?:([0-7]{1,3})|[xX]([\da-fA-F]{1,2})|u([\da-fA-F]{4})|(U[\da-fA-F]{8}|.))/g;
const ESCAPED: Readonly<Record<string, string>> = {
  ...{ a: '\x07', b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v' },
  ...{ '\\': '\\', '?': '?', "'": "'", '"': '"' },
};

/** Splits protobuf's text format into tokens. The last is always `end`. */
export function tokenize(source: string): Token[] {
  const tokens: Token[] = [];
  let line = 1;
  for (let index = 0; index < source.length; index = TOKEN.lastIndex) {
    TOKEN.lastIndex = index;
    const { blank, word, placeholder, symbol, string } = TOKEN.exec(source)?.groups ?? {};
    if (blank) line += blank.split('\n').length - 1;
    else if (word) tokens.push({ kind: 'word', text: word, line });
    else if (placeholder) tokens.push({ kind: 'placeholder', text: placeholder, line });
    else if (symbol) tokens.push({ kind: 'symbol', text: symbol, line });
    else if (string) tokens.push({ kind: 'string', text: unquote(string, line), line });
    else throw new TextProtoError(complaintAbout(source.charAt(index)), line);
  }
  return [...tokens, { kind: 'end', text: '', line }];
}

function complaintAbout(char: string): string {
  if (char === '"' || char === "'") return 'A string is not closed on its line.';
  if (char === '/') return "Unexpected '/'. A comment starts with '#', and a path needs quotes.";
  const code = char.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0');
  return `Unexpected character '${char}' (U+${code}).`;
}

/** Octal and hex escapes stand for bytes of UTF-8, which is how Triton prints other scripts. */
function unquote(quoted: string, line: number): string {
  const bytesOf = (text: string): string => Buffer.from(text).toString('latin1');
  const bytes = bytesOf(quoted.slice(1, -1)).replace(
    ESCAPE,
    (escape, octal?: string, hex?: string, unit?: string, other = '') => {
      if (octal) return String.fromCharCode(parseInt(octal, 8));
      if (hex) return String.fromCharCode(parseInt(hex, 16));
      const codePoint = parseInt(unit ?? String(other).slice(1), 16);
      if (codePoint <= 0x10ffff) return bytesOf(String.fromCodePoint(codePoint));
      const char = ESCAPED[String(other)];
      if (char === undefined) throw new TextProtoError(`Invalid escape '${escape}'.`, line);
      return char;
    },
  );
  return Buffer.from(bytes, 'latin1').toString();
}
