import { isHarmless } from './harmless.js';
import { type Level, type Marker, markersIn, PYTORCH_WARNING, TRITON_HEADER } from './markers.js';

const MAX_MESSAGE_CHARS = 65_536;

/** Triton logs these at the info level, though they report a failure. */
const FAILURE_AS_INFO =
  /pb_stub\.cc:\d+\] +"?(?:Failed|An error)|\] +"?(?:Failed to initialize Python stub|Infer failed|Failed to process the request|Error generating stream|\[(?:vllm|trtllm)\] (?:Error|Failed|LoRA (?:\S{1,200} not found|is not)))/;
const HEADER_ALONE = new RegExp(`^(?=[EF])${TRITON_HEADER.source}[ "]*$`);
const VLLM_WARNING = /WARNING \d\d-\d\d [\d:]{8} \[?[\w./-]{1,200}:\d{1,6}\]/;
/** vLLM and PyTorch put this before each line of a warning, also of a traceback they survived. */
const WARNING_HEADER = new RegExp(
  String.raw`^(?:${VLLM_WARNING.source}|${PYTORCH_WARNING.source})(?: \[[\d/_]{1,20}\])? *$`,
);
/** TensorRT-LLM's logger, with nothing after it but a traceback or another error. */
const ENGINE_HEADER = /^\[TRT-LLM\](?: ?\[[\w ]{1,20}\]){1,4} *$/;
/** The LLM API logs a reason, and then its traceback as another message. */
const ENGINE_TRACEBACK = /^\[TRT-LLM\](?: ?\[[\w ]{1,20}\]){1,4} Traceback /;
/** A Python exception that was pasted without its logger's header, and the stack below it. */
const EXCEPTION =
  /^[\s`*]{0,40}(?:[\w.]{0,80}(?:Error|Exception): \S|[\w.]{1,80}(?:Error|Exception):?[\s`*]{0,40}$)/;
const STACK = /^(?:\s|At:|\/)/;
/** A traceback whose first line was not copied still has its frames. */
const FRAME = /^\s*(?:File "?[^"]{1,300}|[^"\s]{1,300}\.py)(?:", line |:)\d+, in /;
const HAS_REASON = /(?:Error|Exception): \S/;
/** An exception whose reason was wrapped onto the lines below it, and what ends such a reason. */
const REASON_BELOW = /\w(?:Error|Exception):\s{0,40}$/;
const AFTER_REASON = /^\s*(?:At:|During handling|The above exception)/;
const SENTENCE_END = /[.!?]\s{0,40}$/;
const MID_SENTENCE = /^[a-z]+ /;
const MAX_WRAPPED_LINES = 8;
const MAX_FRAME_LINES = 60;
const MAX_FRAME_CHARS = 1_000;
/** pydantic puts the name of each bad field on a line of its own, without indentation. */
const LISTS_FIELDS = /validation errors? for /;
const FIELD = /^[\w.]{1,80}\s*$/;
/** vLLM puts this before each line of an error. */
const ERROR_HEADER = /^(?:ERROR|CRITICAL) \d\d-\d\d [\d:]{8} \[?([\w./]{1,100}:\d{1,6})\] ?/;
const IN_TRACEBACK = /^(?:\s|Traceback )/;
/** A table wraps a long cell over further rows, in the middle of a word if need be. */
const WRAPPED_CELL = /^\|\s+\|\s+\| (.*)$/s;
const CELL_END = / \|\s*$/;

export interface Part {
  readonly text: string;
  readonly line: number;
}

export interface Message {
  /** `unmarked` is a line that no logger has labelled. */
  readonly level: Level | 'unmarked';
  readonly parts: readonly [Part, ...Part[]];
}

interface OpenError {
  readonly parts: [Part, ...Part[]];
  readonly style: Marker['style'] | 'exception';
  chars: number;
  /** How many lines have been joined to its last part. */
  wrapped: number;
}

/** Regroups lines into messages: it splits those run together, and joins an error's many lines. */
export class MessageSplitter {
  #open: OpenError | undefined;
  #sawMarker = false;
  /** The latest frames outside any error. They count only if an exception ends them. */
  #frames: Part[] = [];
  /** The last message was a warning that ended in a colon, so its reason is on the next line. */
  #warningGoesOn = false;

  constructor(private readonly onMessage: (message: Message) => void) {}

  get sawMarker(): boolean {
    return this.#sawMarker;
  }

  push(text: string, line: number): void {
    let start = 0;
    let current: Marker | undefined;
    for (const marker of markersIn(text)) {
      this.#sawMarker = true;
      const before = text.slice(start, marker.index);
      if (marker.style === 'quoted' && this.#isQuotedBy(before, current)) continue;
      if (marker.level === 'error' && HEADER_ALONE.test(before)) continue;
      this.#add({ text: before, line }, current);
      start = marker.index;
      current = marker;
    }
    this.#add({ text: text.slice(start), line }, current);
  }

  end(): void {
    const open = this.#open;
    this.#open = undefined;
    if (open) this.onMessage({ level: 'error', parts: open.parts });
  }

  #isQuotedBy(before: string, current: Marker | undefined): boolean {
    if (current?.style === 'repeated' || WARNING_HEADER.test(before)) return true;
    if (ENGINE_HEADER.test(before)) return true;
    const lead = before.trim() || (this.#open?.parts.at(-1)?.text ?? '');
    return /[:,"]$/.test(lead.trimEnd().slice(-1));
  }

  #add(part: Part, marker: Marker | undefined): void {
    if (!part.text.trim()) return;
    const open = this.#open;
    if (open && !marker && wrapsReason(open, part.text)) return unwrap(open, part);
    if (open && continues(open, part.text, marker)) return extend(open, part);
    this.end();
    const level = this.#warningGoesOn && !marker ? 'warning' : levelOf(part.text, marker);
    this.#warningGoesOn = marker?.level === 'warning' && part.text.trimEnd().endsWith(':');
    const frames = this.#framesAbove(part, marker);
    if (level !== 'error' && !(frames[0] && level === 'unmarked')) {
      return this.onMessage({ level, parts: [part] });
    }
    const [head, ...rest] = frames;
    const parts: OpenError['parts'] = head ? [head, ...rest, part] : [part];
    const style = marker?.style ?? 'exception';
    this.#open = { parts, style, chars: part.text.length, wrapped: 0 };
  }

  #framesAbove(part: Part, marker: Marker | undefined): Part[] {
    const frames = this.#frames;
    const isFrame = !marker && (FRAME.test(part.text) || (frames[0] && /^\s/.test(part.text)));
    // A paste can indent the exception too, or run it into its last frame.
    if (isFrame && !isException(part.text)) {
      if (part.text.length <= MAX_FRAME_CHARS) frames.push(part);
      if (frames.length > MAX_FRAME_LINES) frames.shift();
      return [];
    }
    if (frames[0]) this.#frames = [];
    return !marker && (isFrame || EXCEPTION.test(part.text)) ? frames : [];
  }
}

function isException(text: string): boolean {
  return EXCEPTION.test(text) || HAS_REASON.test(text);
}

function wrapsReason({ parts, wrapped }: OpenError, text: string): boolean {
  const above = parts.at(-1)?.text ?? '';
  const unfinished = wrapped === 0 ? REASON_BELOW.test(above) : !SENTENCE_END.test(above);
  if (!unfinished || wrapped >= MAX_WRAPPED_LINES) return false;
  return !isException(text) && !FRAME.test(text) && !AFTER_REASON.test(text);
}

function unwrap(open: OpenError, { text }: Part): void {
  const last = open.parts.length - 1;
  const above = open.parts[last] ?? open.parts[0];
  open.parts[last] = { ...above, text: `${above.text.trimEnd()} ${text.trim()}` };
  open.chars += text.length;
  open.wrapped++;
}

function continues(
  { style, chars, parts }: OpenError,
  text: string,
  marker: Marker | undefined,
): boolean {
  if (chars >= MAX_MESSAGE_CHARS) return false;
  if (ENGINE_TRACEBACK.test(text)) return parts[0].text.startsWith('[TRT-LLM]');
  if (marker) return marker.style === 'repeated' && style === 'repeated' && !isNew(parts, text);
  if (style !== 'exception' || STACK.test(text)) return true;
  if (MID_SENTENCE.test(text) && !isException(text)) {
    return parts.length <= MAX_WRAPPED_LINES && !SENTENCE_END.test(parts.at(-1)?.text ?? '');
  }
  return FIELD.test(text) && parts.some((part) => LISTS_FIELDS.test(part.text));
}

/**
 * One message's lines all name the same line of the source. A traceback goes on regardless, since
 * another process can write in the middle of it.
 */
function isNew(parts: OpenError['parts'], text: string): boolean {
  const [header = '', source] = ERROR_HEADER.exec(text) ?? [];
  if (source === ERROR_HEADER.exec(parts[0].text)?.[1]) return false;
  const above = (parts.at(-1)?.text ?? '').replace(ERROR_HEADER, '');
  return !IN_TRACEBACK.test(above) && !/^\s/.test(text.slice(header.length));
}

function levelOf(text: string, marker: Marker | undefined): Message['level'] {
  if (marker?.level === 'info') return FAILURE_AS_INFO.test(text) ? 'error' : 'info';
  if (isHarmless(text)) return 'info';
  return marker?.level ?? (EXCEPTION.test(text) ? 'error' : 'unmarked');
}

function extend(open: OpenError, part: Part): void {
  open.chars += part.text.length;
  open.wrapped = 0;
  const [head] = open.parts;
  const cell = head.text.startsWith('|') ? WRAPPED_CELL.exec(part.text)?.[1] : undefined;
  if (cell === undefined) open.parts.push({ ...part, text: part.text.replace(ERROR_HEADER, '') });
  else open.parts[0] = { text: head.text.replace(CELL_END, '') + cell, line: head.line };
}
