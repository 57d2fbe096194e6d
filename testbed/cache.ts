import { existsSync } from 'node:fs';
import { chmod, mkdir, readdir, rename, rm, stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';

import { scratchFolder } from './scratch.js';

const ABANDONED_AFTER_MS = 60 * 60_000;

const builds = new Map<string, Promise<void>>();

/** Where the demo and the tests keep what they download. */
export function cachePath(...names: string[]): string {
  return join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'breakwater', ...names);
}

/**
 * A cache folder, filled by `build` unless it is there already. It is built aside and renamed into
 * place, so it is either whole or absent, whatever is interrupted and however many processes race.
 */
export async function cachedFolder(
  name: string,
  build: (folder: string) => Promise<void>,
): Promise<string> {
  const folder = cachePath(name);
  if (existsSync(folder)) return folder;
  if (!builds.has(folder)) {
    const building = buildAside(folder, build).finally(() => builds.delete(folder));
    builds.set(folder, building);
  }
  await builds.get(folder);
  return folder;
}

async function buildAside(folder: string, build: (folder: string) => Promise<void>): Promise<void> {
  const workshop = cachePath('unfinished');
  await mkdir(workshop, { recursive: true });
  await mkdir(dirname(folder), { recursive: true });
  await removeAbandoned(workshop);
  const draft = scratchFolder(workshop);
  try {
    await build(draft.path);
    // A temporary folder is private, and a container's other user may need to read this one.
    await chmod(draft.path, 0o755);
    await rename(draft.path, folder);
  } catch (error) {
    const anotherProcessWon = existsSync(folder);
    if (!anotherProcessWon) throw error;
  } finally {
    draft.remove();
  }
}

async function removeAbandoned(workshop: string): Promise<void> {
  for (const name of await readdir(workshop)) {
    const draft = join(workshop, name);
    const status = await stat(draft).catch(() => undefined);
    if (status && Date.now() - status.mtimeMs > ABANDONED_AFTER_MS) {
      await rm(draft, { recursive: true, force: true });
    }
  }
}
