export type Level = 'error' | 'warning' | 'info';

/** The words that begin a log message. They are found anywhere, since pasting joins lines. */
export interface Marker {
  readonly index: number;
  readonly level: Level;
  /**
   * `quoted`: other messages quote it after a colon. `repeated`: it begins every line of a message.
   */
  readonly style: 'plain' | 'quoted' | 'repeated';
}

/** Triton's own header, in its default format or in ISO 8601 after the time. */
export const TRITON_HEADER =
  /[IWEF](?:\d{4} \d\d:\d\d:\d\d\.\d{6})? +\d{1,10} [\w.-]{1,80}:\d{1,6}\]/;

/** It differs from Triton's header in naming a path, and not only a file. */
export const PYTORCH_WARNING = /W\d{4} [\d:.]{15} \d{1,20} [\w.-]{0,80}\/[\w./-]{1,200}:\d{1,6}\]/;

const KINDS: readonly (Omit<Marker, 'index'> & { readonly pattern: RegExp })[] = [
  {
    level: 'error',
    style: 'quoted',
    pattern: /\[TensorRT-LLM\] ?\[ERROR\]|\[TRT(?:-LLM)?\] (?:\[RANK \d+\] )?\[E\]/,
  },
  {
    level: 'error',
    style: 'quoted',
    pattern: /Traceback \(most recent call last\)|\{ ?"error" ?:/,
  },
  { level: 'error', style: 'repeated', pattern: /(?:ERROR|CRITICAL) \d\d-\d\d \d\d:\d\d:\d\d/ },
  {
    level: 'error',
    style: 'plain',
    pattern:
      /Signal \(\d+\) received(?<!\((?:2|15)\) received)|Caught signal \d|Process received signal|(?<!\(|Signal: |Python error: )Segmentation fault|Segfault encountered|Floating point exception \(core|Aborted \(core|terminate called|(?<!OOM)Killed\s{0,40}$|mpirun (?:noticed|detected)|error: creating server|\[libprotobuf ERROR/,
  },
  {
    level: 'error',
    style: 'plain',
    pattern: /\| *[\w.-]{1,200} *\| *\d+ *\| *UNAVAILABLE: (?!unloaded)/,
  },
  {
    level: 'warning',
    style: 'plain',
    pattern:
      /\[TensorRT-LLM\] ?\[WARNING\]|\[TRT(?:-LLM)?\] (?:\[RANK \d+\] )?\[W\]|\[W:onnxruntime:|WARNING[ :\]]|Warning: /,
  },
  { level: 'warning', style: 'plain', pattern: PYTORCH_WARNING },
  {
    level: 'info',
    style: 'plain',
    pattern:
      /\[TensorRT-LLM\] ?\[(?:INFO|DEBUG|TRACE)\]|\[TRT(?:-LLM)?\] (?:\[RANK \d+\] )?\[[IV]\]|(?:INFO|DEBUG)[ :\]]|\+-{5}|\| *[\w.-]{1,200} *\| *\d+ *\| *READY/,
  },
];

const ANY = new RegExp(
  [TRITON_HEADER, ...KINDS.map((kind) => kind.pattern)].map((p) => `(${p.source})`).join('|'),
  'g',
);
const TRITON_LEVELS: Readonly<Record<string, Level>> = { I: 'info', W: 'warning' };

export function markersIn(text: string): Marker[] {
  const markers: Marker[] = [];
  ANY.lastIndex = 0;
  for (let found = ANY.exec(text); found; found = ANY.exec(text)) {
    const [, header] = found;
    const kind = header ? undefined : KINDS[found.indexOf(found[0], 2) - 2];
    markers.push({
      index: found.index,
      level: kind?.level ?? TRITON_LEVELS[found[0].charAt(0)] ?? 'error',
      style: kind?.style ?? 'plain',
    });
  }
  return markers;
}
