import { execFile } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';

const TRANSFORMERS = 'transformers==5.27.1';
/** Only for its copies of many models' chat templates. */
const TRL = 'trl==1.20.0';

const run = promisify(execFile);
const cache = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'breakwater');
const venv = join(cache, `${TRANSFORMERS}-${TRL}`.replaceAll('==', '-'));
const python = join(venv, 'bin/python');

export const hub = {
  endpoint: process.env.HF_ENDPOINT || 'https://huggingface.co',
  offline: false,
  cacheDirectory: cache,
};

export async function installTransformers() {
  if (existsSync(join(venv, 'complete'))) return;
  const install = ['-m', 'pip', 'install', '--quiet', '--no-compile'];
  await run('python3', ['-m', 'venv', '--clear', venv]);
  await run(python, [...install, TRANSFORMERS, 'jinja2']);
  await run(python, [...install, '--no-deps', '--target', join(venv, 'templates'), TRL]);
  writeFileSync(join(venv, 'complete'), '');
}

export const publishedTemplate = (name: string) =>
  readFileSync(join(venv, `templates/trl/chat_templates/${name}.jinja`), 'utf8');

export async function renderInPython(
  cases: object[],
): Promise<{ text?: string; ids?: number[]; error?: string }[]> {
  const rendering = run(python, [join(import.meta.dirname, 'render.py')], { maxBuffer: 2 ** 26 });
  rendering.child.stdin!.end(JSON.stringify(cases));
  return JSON.parse((await rendering).stdout);
}
