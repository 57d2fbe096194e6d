const QUOTE = 0x22;
const BACKSLASH = 0x5c;
/** Setting this bit makes `[` into `{`, and `]` into `}`. */
const TO_BRACE = 0x20;
const OPEN = 0x7b;
const CLOSE = 0x7d;

/** Measures JSON's depth before it is parsed, since a deep body costs gigabytes to build. */
export function isNestedPast(json: Buffer, limit: number): boolean {
  let depth = 0;
  for (let at = 0; at < json.length; at += 1) {
    const byte = json[at] ?? 0;
    if (byte === QUOTE) at = endOfString(json, at);
    else if ((byte | TO_BRACE) === CLOSE) depth -= 1;
    else if ((byte | TO_BRACE) === OPEN && (depth += 1) > limit) return true;
  }
  return false;
}

function endOfString(json: Buffer, start: number): number {
  for (let at = json.indexOf(QUOTE, start + 1); at >= 0; at = json.indexOf(QUOTE, at + 1)) {
    let escapes = 0;
    while (json[at - 1 - escapes] === BACKSLASH) escapes += 1;
    if (escapes % 2 === 0) return at;
  }
  return json.length;
}
