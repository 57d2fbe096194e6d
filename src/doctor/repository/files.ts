import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, isAbsolute, join, parse, resolve } from 'node:path';

const MAX_FILE_BYTES = 4 << 20;
/** Every machine has these, so finding one says nothing of what a container mounts in it. */
const STANDARD_FOLDERS = ['home', 'media', 'mnt', 'opt', 'root', 'srv', 'tmp', 'usr', 'var'];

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
    .find((candidate) => isFolder(candidate) && !isNamesake(candidate, segments, repository));
  if (folder) return { folder };
  const depth = isAbsolute(path) && STANDARD_FOLDERS.includes(segments[0] ?? '') ? 2 : 1;
  return isFolder(join(parse(path).root, ...segments.slice(0, depth))) ? 'missing' : 'elsewhere';
}

/** A model is often named after its weights: `/weights/llama` is not the model `llama`. */
function isNamesake(folder: string, segments: readonly string[], repository: string): boolean {
  const holds = (name: string): boolean => existsSync(join(folder, name));
  if (segments.at(-2) === basename(resolve(repository))) return false;
  return holds('config.pbtxt') && !holds('config.json') && !holds('tokenizer.json');
}
