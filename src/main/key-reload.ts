import { stat } from 'node:fs/promises';
import { setTimeout as delay } from 'node:timers/promises';
import { ConfigError } from '../config/config-error.js';
import type { Environment } from '../config/flags.js';
import { keyFiles, readKeys } from '../config/keys.js';
import { configPath, readSources } from '../config/sources.js';
import { messageOf } from '../core/errors.js';
import type { Logger } from '../core/logger.js';
import type { Keyring } from '../limits/keyring.js';

const POLL_MS = 500;

/**
 * Reloads the keys on SIGHUP, and when the configuration or a key file changes. It polls, because
 * file events miss Kubernetes' swap of a symlink and most network mounts. Returns how to stop.
 */
export function watchKeys(
  args: readonly string[],
  env: Environment,
  keyring: Keyring,
  logger: Logger,
): () => void {
  const config = configPath(args, env);
  let stopped = false;
  let files = config ? [config] : [];
  let lastFailure: string | undefined;

  const reload = async (trigger: 'signal' | 'change'): Promise<void> => {
    try {
      if (!config || (await isPipe(config))) {
        if (trigger === 'signal') logger.info({}, 'There is no file to reload keys from');
        return;
      }
      const sources = readSources(args, env);
      // Before the keys are read, so that a file that is still missing is noticed when it comes.
      files = [config, ...keyFiles(sources)];
      const keys = readKeys(sources, env);
      if (keys.length === 0 && !keyring.isEmpty) {
        throw new ConfigError('No key would be left. To serve without keys, restart the gateway.');
      }
      if (trigger === 'change' && !lastFailure && keyring.holds(keys)) return;
      keyring.replace(keys);
      lastFailure = undefined;
      logger.info({ keys: keys.length }, 'Reloaded the keys; other settings need a restart');
    } catch (error) {
      const reason = messageOf(error);
      if (trigger === 'change' && reason === lastFailure) return;
      lastFailure = reason;
      logger.error({ reason }, 'Could not reload the keys; the old ones stay');
    }
  };

  // The first look counts as a change, since the files may have changed during the start.
  const poll = async (): Promise<void> => {
    let loaded: string | undefined;
    let previous: string | undefined;
    while (!stopped) {
      const current = await fingerprint(files);
      // A file that is still changing may be half written.
      if (current !== loaded && current === previous) {
        loaded = current;
        await reload('change');
      }
      previous = current;
      await delay(POLL_MS, undefined, { ref: false });
    }
  };

  const onHangUp = (): void => void reload('signal');
  process.on('SIGHUP', onHangUp);
  if (config) void poll();
  return () => {
    process.off('SIGHUP', onHangUp);
    stopped = true;
  };
}

/** Such as `--config <(…)`, which can be read only once. */
async function isPipe(path: string): Promise<boolean> {
  const stats = await stat(path).catch(() => undefined);
  return stats !== undefined && !stats.isFile();
}

async function fingerprint(paths: readonly string[]): Promise<string> {
  const versions = paths.map((path) =>
    stat(path).then(
      ({ ino, size, mtimeMs, ctimeMs }) => `${ino}:${size}:${mtimeMs}:${ctimeMs}`,
      () => 'missing',
    ),
  );
  return (await Promise.all(versions)).join();
}
