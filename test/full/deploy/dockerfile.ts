import { cp, mkdir, readdir, readFile, stat } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { ROOT, run } from './programs.js';

export interface Stage {
  /** Stands for the image's `/`. */
  readonly root: string;
  workdir: string;
  user?: string;
  env: Record<string, string>;
  entrypoint: string[];
  cmd: string[];
}

/**
 * Plays the Dockerfile in folders, with this machine's Node for the base image. It throws at an
 * instruction that it does not know, and skips only a step that installs system packages.
 */
export async function playDockerfile(folder: string): Promise<Record<string, Stage>> {
  const context = await copyContext(join(folder, 'context'));
  const stages: Record<string, Stage> = {};
  let stage!: Stage;
  for (const line of await linesOf('Dockerfile')) {
    const [instruction, ...words] = line.split(/\s+/);
    const rest = line.slice(instruction.length).trim();
    switch (instruction) {
      case 'FROM': {
        const name = words.at(-1)!;
        stage = stages[name] = {
          root: join(folder, name),
          workdir: '',
          env: {},
          entrypoint: [],
          cmd: [],
        };
        break;
      }
      case 'WORKDIR':
        await mkdir((stage.workdir = join(stage.root, rest)), { recursive: true });
        break;
      case 'COPY': {
        const from = /--from=(\S+)/.exec(rest)?.[1];
        await copy(
          from ? stages[from].root : context,
          words.filter((word) => !word.startsWith('--')),
          stage,
        );
        break;
      }
      case 'RUN': {
        if (rest.startsWith('apt-get')) break;
        const TARGETARCH = process.arch === 'x64' ? 'amd64' : process.arch;
        const env = { NODE_ENV: undefined, npm_config_prefer_offline: 'true', TARGETARCH };
        await run('sh', ['-c', rest], { cwd: stage.workdir, env: { ...env, ...stage.env } });
        break;
      }
      case 'ENV':
        Object.assign(stage.env, Object.fromEntries(words.map((word) => word.split('='))));
        break;
      case 'USER':
        stage.user = rest;
        break;
      case 'ENTRYPOINT':
        stage.entrypoint = JSON.parse(rest.replace('"/', `"${stage.root}/`));
        break;
      case 'CMD':
        stage.cmd = JSON.parse(rest);
        break;
      case 'ARG':
      case 'EXPOSE':
        break;
      default:
        throw new Error(`This test cannot play ${instruction}.`);
    }
  }
  return stages;
}

async function linesOf(file: string): Promise<string[]> {
  const text = await readFile(join(ROOT, file), 'utf8');
  return text
    .replaceAll('\\\n', '')
    .split('\n')
    .filter((line) => line && !line.startsWith('#'));
}

/** .dockerignore leaves out everything but its exceptions. */
async function copyContext(context: string): Promise<string> {
  const patterns = await linesOf('.dockerignore');
  for (const name of await readdir(ROOT)) {
    if (patterns.includes('*') && !patterns.includes(`!${name}`)) continue;
    await cp(join(ROOT, name), join(context, name), { recursive: true });
  }
  return context;
}

async function copy(origin: string, paths: string[], stage: Stage): Promise<void> {
  const target = paths.at(-1)!;
  const destination = join(target.startsWith('/') ? stage.root : stage.workdir, target);
  for (const path of paths.slice(0, -1)) {
    const source = join(origin, path);
    const intoFolder = target.endsWith('/') && (await stat(source)).isFile();
    const to = intoFolder ? join(destination, basename(path)) : destination;
    await cp(source, to, { recursive: true, verbatimSymlinks: true });
  }
}
