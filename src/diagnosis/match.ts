import type { Rule } from './rule.js';
import { RULES } from './rules.js';

const EXCERPT_CHARS = 320;
const LEAD_CHARS = 140;

export interface Match {
  readonly rule: Rule;
  readonly index: number;
  /** The matching words, with what surrounds them on their line. */
  readonly excerpt: string;
}

/** The first rule that knows the text. */
export function matchRule(text: string, rules: readonly Rule[] = RULES): Match | undefined {
  for (const rule of rules) {
    const found = rule.pattern?.exec(text);
    if (found) return { rule, index: found.index, excerpt: excerptAt(text, found.index) };
  }
  return undefined;
}

/** The line around `index`, cut to a readable length. */
export function excerptAt(text: string, index: number): string {
  const lineStart = text.lastIndexOf('\n', index) + 1;
  const newline = text.indexOf('\n', index);
  const lineEnd = newline < 0 ? text.length : newline;
  const start = Math.max(lineStart, Math.min(index - LEAD_CHARS, lineEnd - EXCERPT_CHARS));
  const end = Math.min(lineEnd, start + EXCERPT_CHARS);
  return `${start > lineStart ? '…' : ''}${text.slice(start, end).trim()}${end < lineEnd ? '…' : ''}`;
}
