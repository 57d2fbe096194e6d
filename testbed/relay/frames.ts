export const FRAME = { DATA: 0, HEADERS: 1, RST_STREAM: 3, GOAWAY: 7, CONTINUATION: 9 } as const;
export const FLAG = { END_STREAM: 0x1, END_HEADERS: 0x4, PADDED: 0x8, PRIORITY: 0x20 } as const;

/** What a client sends before its first frame. */
export const PREFACE_BYTES = 24;
const HEADER_BYTES = 9;

export interface Frame {
  readonly type: number;
  readonly flags: number;
  readonly stream: number;
  readonly payload: Buffer;
}

/** Splits one direction of an HTTP/2 connection into frames. */
export class FrameReader {
  #held: Buffer = Buffer.alloc(0);

  constructor(private prefaceBytes = 0) {}

  /** The frames that a chunk completes, and their bytes. A partial frame is held back. */
  read(chunk: Buffer): { frames: Frame[]; bytes: Buffer } {
    const bytes = this.#held.length > 0 ? Buffer.concat([this.#held, chunk]) : chunk;
    const frames: Frame[] = [];
    let at = Math.min(this.prefaceBytes, bytes.length);
    this.prefaceBytes -= at;
    while (at + HEADER_BYTES <= bytes.length) {
      const end = at + HEADER_BYTES + bytes.readUIntBE(at, 3);
      if (end > bytes.length) break;
      frames.push({
        type: bytes.readUInt8(at + 3),
        flags: bytes.readUInt8(at + 4),
        stream: bytes.readUInt32BE(at + 5) & 0x7fffffff,
        payload: bytes.subarray(at + HEADER_BYTES, end),
      });
      at = end;
    }
    this.#held = bytes.subarray(at);
    return { frames, bytes: bytes.subarray(0, at) };
  }
}

/** A HEADERS or CONTINUATION frame's part of its header block. */
export function headerFragment({ type, flags, payload }: Frame): Buffer {
  if (type === FRAME.CONTINUATION) return payload;
  const padded = (flags & FLAG.PADDED) !== 0;
  const start = (padded ? 1 : 0) + (flags & FLAG.PRIORITY ? 5 : 0);
  return payload.subarray(start, payload.length - (padded ? payload.readUInt8(0) : 0));
}

/** A GOAWAY with no error and the highest stream id, so that every open stream goes on. */
export const GRACEFUL_GOAWAY = Buffer.from(
  ['000008', '07', '00', '00000000', '7fffffff', '00000000'].join(''),
  'hex',
);
