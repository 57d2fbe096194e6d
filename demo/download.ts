import { createHash } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import { basename, join } from 'node:path';
import { pipeline } from 'node:stream/promises';

import { type Dispatcher, EnvHttpProxyAgent, fetch } from 'undici';

import { cachedFolder } from '../testbed/cache.js';
import type { HubModel } from './catalog.js';

const MAX_ATTEMPTS = 3;
const SILENCE_TIMEOUT_MS = 120_000;
const BYTES_PER_MB = 1_000_000;

/** A failure that another attempt would only repeat. */
class Refusal extends Error {}

/** The cache folder with a model's files, which are downloaded and checked on first use. */
export function downloadModel(model: HubModel): Promise<string> {
  return cachedFolder(join('models', `${model.name}-${model.commit}`), async (folder) => {
    console.error(`Downloading ${model.id}…`);
    const hub = (process.env.HF_ENDPOINT || 'https://huggingface.co').replace(/\/+$/, '');
    const dispatcher = new EnvHttpProxyAgent({
      headersTimeout: SILENCE_TIMEOUT_MS,
      bodyTimeout: SILENCE_TIMEOUT_MS,
    });
    try {
      for (const [path, sha256] of Object.entries(model.sha256ByPath)) {
        const url = `${hub}/${model.id}/resolve/${model.commit}/${path}`;
        await withRetries(url, () => save(url, join(folder, basename(path)), sha256, dispatcher));
      }
    } finally {
      await dispatcher.destroy();
    }
  });
}

async function withRetries(url: string, download: () => Promise<void>): Promise<void> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await download();
    } catch (error) {
      if (attempt < MAX_ATTEMPTS && !(error instanceof Refusal)) continue;
      const { message } = ((error as Error).cause ?? error) as Error;
      const advice = 'Check the network, HTTPS_PROXY and HF_ENDPOINT, then try again.';
      throw new Error(`Could not download ${url}: ${message}. ${advice}`, { cause: error });
    }
  }
}

async function save(url: string, file: string, sha256: string, dispatcher: Dispatcher) {
  const token = process.env.HF_TOKEN;
  const headers: Record<string, string> = token ? { authorization: `Bearer ${token}` } : {};
  const response = await fetch(url, { dispatcher, headers });
  if (!response.ok || !response.body) {
    await response.body?.cancel();
    throw new (response.status < 500 ? Refusal : Error)(`the hub answered ${response.status}`);
  }

  const hash = createHash('sha256');
  const showProgress = progressOf(basename(file), Number(response.headers.get('content-length')));
  await pipeline(
    response.body,
    async function* (chunks: AsyncIterable<Uint8Array>) {
      for await (const chunk of chunks) {
        hash.update(chunk);
        showProgress(chunk.length);
        yield chunk;
      }
    },
    createWriteStream(file),
  );
  const actual = hash.digest('hex');
  if (actual !== sha256) throw new Refusal(`its SHA-256 is ${actual}, and should be ${sha256}`);
}

/** Rewrites one line on a terminal, and writes a line a tenth into a log. Small files get none. */
function progressOf(name: string, totalBytes: number): (newBytes: number) => void {
  const { isTTY } = process.stderr;
  const stepPercent = isTTY ? 1 : 10;
  let bytes = 0;
  let shownPercent = 0;
  return (newBytes) => {
    bytes += newBytes;
    const percent = Math.min(100, Math.floor((100 * bytes) / totalBytes));
    const steppedPercent = percent - (percent % stepPercent);
    if (totalBytes < 10 * BYTES_PER_MB || steppedPercent === shownPercent) return;
    shownPercent = steppedPercent;
    const line = `  ${name}: ${percent}% of ${Math.round(totalBytes / BYTES_PER_MB)} MB`;
    process.stderr.write(isTTY && percent < 100 ? `${line}\r` : `${line}\n`);
  };
}
