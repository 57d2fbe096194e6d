import { createHash } from 'node:crypto';

/** The unit vector that the scripted models give for a text. Shared words bring texts closer. */
export function embeddingOf(text: string, dimensions = 16): number[] {
  const words = text.toLowerCase().match(/[^ \t\r\n]+/g) ?? [''];
  const digests = words.map((word) => createHash('sha256').update(word).digest());
  const sums = Array.from({ length: dimensions }, (_, index) =>
    digests.reduce((sum, digest) => sum + digest.readUInt8(index % 32) - 127.5, 0),
  );
  const length = Math.hypot(...sums) || 1;
  return sums.map((sum) => sum / length);
}
