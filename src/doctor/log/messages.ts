import { type Level, type Marker, markersIn } from './markers.js';

const MAX_MESSAGE_CHARS = 65_536;

/** Triton logs these at the info level, though they report a failure. */
const FAILURE_AS_INFO =
  /\] "?(?:Failed to initialize Python stub|Infer failed|Failed to process the request|\[vllm\] (?:Error|Failed))/;
/** A healthy Triton says these where it has no GPU, or no access to GPU metrics. */
const HARMLESS =
  /CudaDriverHelper has not been initialized|Failed to initialize (?:NVML|CUDA memory manager)|CacheManager Init Failed|DCGM|Unable to (?:allocate pinned system memory|register cu\w+ factory)/;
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
  readonly style: Marker['style'];
  chars: number;
}

/** Regroups lines into messages: it splits those run together, and joins an error's many lines. */
export class MessageSplitter {
  #open: OpenError | undefined;
  #sawMarker = false;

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
    if (current?.style === 'repeated') return true;
    const lead = before.trim() || (this.#open?.parts.at(-1)?.text ?? '');
    return /[:,"]$/.test(lead.trimEnd().slice(-1));
  }

  #add(part: Part, marker: Marker | undefined): void {
    if (!part.text.trim()) return;
    const open = this.#open;
    const continues = !marker || (marker.style === 'repeated' && open?.style === 'repeated');
    if (open && continues && open.chars < MAX_MESSAGE_CHARS) return extend(open, part);
    this.end();
    const level = levelOf(part.text, marker);
    if (level !== 'error') return this.onMessage({ level, parts: [part] });
    this.#open = { parts: [part], style: marker?.style ?? 'plain', chars: part.text.length };
  }
}

function levelOf(text: string, marker: Marker | undefined): Message['level'] {
  if (marker?.level === 'info') return FAILURE_AS_INFO.test(text) ? 'error' : 'info';
  if (HARMLESS.test(text) && !text.includes('failed to load')) return 'info';
  return marker?.level ?? 'unmarked';
}

function extend(open: OpenError, part: Part): void {
  open.chars += part.text.length;
  const [head] = open.parts;
  const cell = head.text.startsWith('|') ? WRAPPED_CELL.exec(part.text)?.[1] : undefined;
  if (cell === undefined) open.parts.push(part);
  else open.parts[0] = { text: head.text.replace(CELL_END, '') + cell, line: head.line };
}
