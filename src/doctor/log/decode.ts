import { Readable, pipeline } from 'node:stream';
import { createGunzip, constants } from 'node:zlib';

const SNIFF_BYTES = 256;

/** Decodes a stream of UTF-8 or UTF-16, with or without a byte order mark, gzipped or not. */
export async function* decodeLog(source: AsyncIterable<Uint8Array>): AsyncGenerator<string> {
  const { head, whole } = await peek(source);
  if (head[0] === 0x1f && head[1] === 0x8b) {
    // A log that was cut short still has lines worth reading.
    const gunzip = createGunzip({ finishFlush: constants.Z_SYNC_FLUSH });
    yield* decodeLog(pipeline(Readable.from(whole), gunzip, () => undefined));
    return;
  }
  const decoder = new TextDecoder(encodingOf(head));
  for await (const chunk of whole) yield decoder.decode(chunk, { stream: true });
  yield decoder.decode();
}

export function encodingOf(bytes: Uint8Array): 'utf-8' | 'utf-16le' | 'utf-16be' {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return 'utf-16le';
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return 'utf-16be';
  // In UTF-16 every second byte of ASCII is zero. Zeros in both places are a truncated file's hole.
  const head = bytes.subarray(0, SNIFF_BYTES);
  const zerosAt = (parity: number): number =>
    head.filter((byte, index) => byte === 0 && index % 2 === parity).length;
  const surplus = zerosAt(1) - zerosAt(0);
  if (Math.abs(surplus) <= head.length / 4) return 'utf-8';
  return surplus > 0 ? 'utf-16le' : 'utf-16be';
}

async function peek(
  source: AsyncIterable<Uint8Array>,
): Promise<{ head: Uint8Array; whole: AsyncIterable<Uint8Array> }> {
  const chunks = source[Symbol.asyncIterator]();
  let head = Buffer.alloc(0);
  while (head.length < SNIFF_BYTES) {
    const next = await chunks.next();
    if (next.done) break;
    head = Buffer.concat([head, next.value]);
  }
  async function* whole(): AsyncGenerator<Uint8Array> {
    yield head;
    yield* { [Symbol.asyncIterator]: () => chunks };
  }
  return { head, whole: whole() };
}
