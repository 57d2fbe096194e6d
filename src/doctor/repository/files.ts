import { readdirSync, readFileSync, statSync } from 'node:fs';
import { isAbsolute, join, parse, sep } from 'node:path';

const MAX_FILE_BYTES = 4 << 20;

/** Follows links. A folder that cannot be entered counts as none. */
export function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}

export function namesIn(folder: string): string[] {
  return readdirSync(folder).sort();
}

export function readSmallFile(path: string): Buffer {
  const stats = statSync(path);
  if (!stats.isFile() || stats.size > MAX_FILE_BYTES) {
    throw new Error(`${path} is not a file of at most ${MAX_FILE_BYTES >> 20} MiB.`);
  }
  return readFileSync(path);
}

/**
 * Finds the folder that a configuration names. The path is Triton's, so its tail is also tried
 * inside the repository. It is `elsewhere` when even its top folder is absent, as a mount's is.
 */
export function locate(
  path: string,
  repository: string,
): { folder: string } | 'missing' | 'elsewhere' {
  if (isFolder(path)) return { folder: path };
  const segments = path.split(/[/\\]/).filter(Boolean);
  const folder = segments
    .map((_, index) => join(repository, ...segments.slice(index)))
    .find((candidate) => isFolder(candidate));
  if (folder) return { folder };
  const top = isAbsolute(path) ? join(parse(path).root, segments[0] ?? sep) : segments[0];
  return top === undefined || isFolder(top) ? 'missing' : 'elsewhere';
}
