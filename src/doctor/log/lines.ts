import { markersIn } from './markers.js';

const MAX_LINE_CHARS = 1 << 20;
const CUT_WITHIN_CHARS = 1 << 16;

/** Calls `onLine` for each line, in bounded memory: a huge line comes in parts with one number. */
export async function readLines(
  chunks: AsyncIterable<string>,
  onLine: (text: string, line: number) => void,
): Promise<void> {
  let pending = '';
  let line = 1;
  let sawNewline = false;
  const emit = (text: string): void => {
    if (!text.includes('\r')) return onLine(text, line);
    // A lone CR redraws a progress bar, unless it is the only line ending that the file has.
    for (const [index, part] of text.split('\r').entries()) {
      if (index > 0 && !sawNewline) line++;
      if (part) onLine(part, line);
    }
  };
  for await (const chunk of chunks) {
    let start = 0;
    for (let end = chunk.indexOf('\n'); end >= 0; end = chunk.indexOf('\n', start)) {
      sawNewline = true;
      emit(pending + chunk.slice(start, end));
      pending = '';
      line++;
      start = end + 1;
    }
    pending += chunk.slice(start);
    if (pending.length > MAX_LINE_CHARS) {
      const cut = betweenMessages(pending);
      emit(pending.slice(0, cut));
      pending = pending.slice(cut);
    }
  }
  emit(pending);
}

function betweenMessages(text: string): number {
  const from = text.length - CUT_WITHIN_CHARS;
  const marker = markersIn(text.slice(from)).findLast(({ style }) => style === 'plain');
  return from + (marker?.index ?? 0);
}
