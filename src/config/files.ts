import { readFileSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { resolve } from 'node:path';
import type { Refuse } from './config-error.js';

const MAX_FILE_BYTES = 16 * 1024 * 1024;

const READ_PROBLEMS: Readonly<Record<string, string>> = {
  ENOENT: 'does not exist',
  ENOTDIR: 'does not exist',
  EISDIR: 'is a folder',
  EACCES: 'this user may not read',
};

/** No shell expands a `~` that is in a file, a variable or `--flag=~/…`. */
export function absolutePath(typed: string, folder: string): string {
  return resolve(
    folder,
    typed.trim().replace(/^~(?=$|\/)/, () => homedir()),
  );
}

export function kindOf(path: string): 'folder' | 'file' | undefined {
  try {
    return statSync(path).isDirectory() ? 'folder' : 'file';
  } catch {
    return undefined;
  }
}

/** Reads UTF-8, or the UTF-16 that PowerShell writes. A problem leaves the path to the caller. */
export function readText(path: string, refuse: Refuse): string {
  let bytes: Buffer | undefined;
  try {
    if (statSync(path).size <= MAX_FILE_BYTES) bytes = readFileSync(path);
  } catch (error) {
    const code = (error as NodeJS.ErrnoException).code ?? 'unknown error';
    refuse(`names a file that ${READ_PROBLEMS[code] ?? `cannot be read (${code})`}`);
  }
  if (!bytes) refuse('names a file of more than 16 MiB');
  const mark = bytes.subarray(0, 2).toString('hex');
  const encoding = { fffe: 'utf-16le', feff: 'utf-16be' }[mark] ?? 'utf-8';
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    return refuse('names a file that is not UTF-8 text');
  }
}
