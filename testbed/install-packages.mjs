// `npm test` and `npm run demo` begin here, with Node alone: a fresh clone has no node_modules yet.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';

const root = new URL('..', import.meta.url);
const manifest = JSON.parse(readFileSync(new URL('package.json', root), 'utf8'));
const packages = Object.keys({ ...manifest.dependencies, ...manifest.devDependencies });
// npm writes .package-lock.json last, so an interrupted installation lacks it.
const isInstalled = ['.package-lock.json', ...packages].every((name) =>
  existsSync(new URL(`node_modules/${name}`, root)),
);

if (!isInstalled) {
  console.error('Installing the npm packages…');
  const flags = '--no-save --include=dev --ignore-scripts --no-audit --no-fund --loglevel=error';
  const npm = spawnSync(`npm install ${flags}`, { cwd: root, shell: true, stdio: 'inherit' });
  if (npm.status !== 0) process.exit(npm.status ?? 1);
}
