import { spawnSync } from 'node:child_process';
import { delimiter, join } from 'node:path';

import { type TritonRelease, WHEELS } from './releases.js';

const OLDEST_GLIBC = '2.35';
const PROBE_TIMEOUT_MS = 20_000;

/** Fails unless this Python can make a virtual environment and has the library that Triton embeds. */
const PROBE = `
import ensurepip, json, os, sys, sysconfig
version = "%d.%d" % sys.version_info[:2]
folders = [sysconfig.get_config_var("LIBDIR"), os.path.join(sys.base_prefix, "lib")]
folders.append(os.path.join(folders[0], sysconfig.get_config_var("MULTIARCH") or ""))
found = [f for f in folders if os.path.exists(os.path.join(f, "libpython%s.so.1.0" % version))]
print(json.dumps({
    "version": version,
    "executable": os.path.realpath(sys.executable),
    "libraryFolder": found[0],
}))
`;

export interface EmbeddablePython {
  version: string;
  executable: string;
  libraryFolder: string;
}

const pythonsByVersion = new Map<string, EmbeddablePython | undefined>();

/** Why this machine cannot run `release` (by default the most demanding one), if it cannot. */
export function whyTritonCannotRun(release: TritonRelease = '23.10'): string | undefined {
  if (process.platform !== 'linux' || !['x64', 'arm64'].includes(process.arch)) {
    return `Triton is built for Linux on x86-64 and AArch64, and this is ${process.platform} on ${process.arch}.`;
  }
  const glibc = glibcVersion();
  if (!glibc || glibc.localeCompare(OLDEST_GLIBC, 'en', { numeric: true }) < 0) {
    return `Triton needs glibc ${OLDEST_GLIBC} or later, and this system has ${glibc ?? 'none'}.`;
  }
  if (!findPython(release)) {
    const versions = WHEELS[release].pythons.toSorted().join(' or ');
    return `Triton ${release} needs Python ${versions} on the PATH, with venv and libpython (on Debian and Ubuntu: apt install python3-venv libpython3-dev).`;
  }
  return undefined;
}

export function findPython(release: TritonRelease): EmbeddablePython | undefined {
  for (const version of WHEELS[release].pythons) {
    if (!pythonsByVersion.has(version)) pythonsByVersion.set(version, searchPath(version));
    const python = pythonsByVersion.get(version);
    if (python) return python;
  }
  return undefined;
}

/** Tries every folder, since the first match may be a version manager's shim or a static build. */
function searchPath(version: string): EmbeddablePython | undefined {
  for (const folder of (process.env.PATH ?? '').split(delimiter)) {
    const probe = spawnSync(join(folder, `python${version}`), ['-I', '-c', PROBE], {
      encoding: 'utf8',
      timeout: PROBE_TIMEOUT_MS,
    });
    if (probe.status === 0) return JSON.parse(probe.stdout) as EmbeddablePython;
  }
  return undefined;
}

function glibcVersion(): string | undefined {
  const answer = spawnSync('/usr/bin/getconf', ['GNU_LIBC_VERSION'], { encoding: 'utf8' });
  return answer.status === 0 ? /\d+\.\d+/.exec(answer.stdout)?.[0] : undefined;
}
