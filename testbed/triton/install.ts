import { chmod, copyFile, mkdir, readdir, rm, writeFile } from 'node:fs/promises';
import { delimiter, dirname, join } from 'node:path';

import { cachedFolder } from '../cache.js';
import { pythonWith, runPip, runPython } from '../python.js';
import { findPython, whyTritonCannotRun } from './host.js';
import { type TritonRelease, WHEELS } from './releases.js';

/** These Tritons' Python backend misreads numpy 2's arrays, and tokenizers 1 has another API. */
const BASE_PACKAGES = ['numpy<2', 'tokenizers<1'];
const SERVER_FOLDER = join('pytriton', 'tritonserver');
const STUB = 'triton_python_backend_stub';

export interface Installation {
  executable: string;
  backendFolder: string;
  /** What the server needs to find its libraries, and its models their Python packages. */
  env: Record<string, string>;
}

/** Installs a Triton, and a Python environment for its models, unless the cache has them. */
export async function installTriton(
  release: TritonRelease,
  packages: readonly string[] = [],
): Promise<Installation> {
  const obstacle = whyTritonCannotRun(release);
  const python = findPython(release);
  if (obstacle !== undefined || !python) throw new Error(obstacle);

  const interpreter = await pythonWith([...BASE_PACKAGES, ...packages], python.executable);
  const name = join('triton', `${release}-${process.arch}-python${python.version}`);
  const root = await cachedFolder(name, async (folder) => {
    console.error(`Downloading Triton ${release}…`);
    await unpackWheel(release, interpreter, folder);
    await selectStub(join(folder, SERVER_FOLDER), python.version);
  });
  const libraryFolders = [join(root, 'nvidia_pytriton.libs'), python.libraryFolder];
  return {
    executable: join(root, SERVER_FOLDER, 'bin', 'tritonserver'),
    backendFolder: join(root, SERVER_FOLDER, 'backends'),
    env: {
      LD_LIBRARY_PATH: libraryFolders.join(delimiter),
      // The embedded Python takes its packages from the first python3 on the PATH.
      PATH: [dirname(interpreter), process.env.PATH].join(delimiter),
    },
  };
}

async function unpackWheel(release: TritonRelease, python: string, folder: string): Promise<void> {
  const { version, sha256 } = WHEELS[release];
  const downloads = join(folder, 'downloads');
  const requirements = join(downloads, 'requirements.txt');
  const hashes = sha256.map((hash) => `--hash=sha256:${hash}`).join(' ');
  await mkdir(downloads);
  await writeFile(requirements, `nvidia-pytriton==${version} ${hashes}\n`);
  await runPip(python, [
    'download',
    '--no-deps',
    '--only-binary=:all:',
    '--ignore-requires-python',
    `--requirement=${requirements}`,
    `--dest=${downloads}`,
  ]);
  for (const file of await readdir(downloads)) {
    if (!file.endsWith('.whl')) continue;
    await runPython(python, ['-m', 'zipfile', '--extract', join(downloads, file), folder]);
  }
  await rm(downloads, { recursive: true });
}

async function selectStub(server: string, pythonVersion: string): Promise<void> {
  const stub = join(server, 'backends', 'python', STUB);
  await copyFile(join(server, 'python_backend_stubs', pythonVersion, STUB), stub);
  await chmod(stub, 0o755);
  await chmod(join(server, 'bin', 'tritonserver'), 0o755);
}
