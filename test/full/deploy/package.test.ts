import { existsSync } from 'node:fs';
import { cp, mkdir, readFile, symlink } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { scratchFolder } from '../../../testbed/scratch.js';
import { ROOT, run } from './programs.js';
import { expectWorkingGateway } from './service.js';

const QUICK = ['--prefer-offline', '--no-audit', '--no-fund'];
const scratch = scratchFolder();
const repository = join(scratch.path, 'repository');

/** A repository of the working tree, so that what is not yet committed is tested too. */
beforeAll(async () => {
  const listed = await run('git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard']);
  for (const file of listed.split('\0').filter((name) => name && existsSync(join(ROOT, name)))) {
    await cp(join(ROOT, file), join(repository, file));
  }
  const git = (...args) => run('git', args, { cwd: repository });
  await git('init', '--quiet');
  await git('add', '--all');
  await git('-c', 'user.name=test', '-c', 'user.email=test@example.com', 'commit', '--message=All');
});
afterAll(scratch.remove);

async function expectWorkingCommand(breakwater: string) {
  const { version } = JSON.parse(await readFile(join(ROOT, 'package.json'), 'utf8'));
  expect(await run(breakwater, ['--version'], { cwd: scratch.path })).toBe(`${version}\n`);
  expect(await run(breakwater, ['doctor', '--help'], { cwd: scratch.path })).toContain('doctor');
  await expectWorkingGateway([breakwater, 'serve'], { cwd: scratch.path });
}

describe('the package, outside the checkout', () => {
  it('installs and runs from a git URL', async () => {
    const project = join(scratch.path, 'project');
    await mkdir(project);
    await run('npm', ['install', ...QUICK, `git+file://${repository}`], { cwd: project });
    await expectWorkingCommand(join(project, 'node_modules/.bin/breakwater'));
  });

  it('installs and runs from `npm pack`', async () => {
    await symlink(join(ROOT, 'node_modules'), join(repository, 'node_modules'));
    const printed = await run('npm', ['pack', '--silent'], { cwd: repository });
    const tarball = join(repository, printed.trim().split('\n').at(-1)!);
    const files = await run('tar', ['--list', '--file', tarball]);
    expect(files).not.toMatch(/^package\/(src|test|testbed|demo|bench)\//m);

    const prefix = join(scratch.path, 'global');
    await run('npm', ['install', '--global', `--prefix=${prefix}`, ...QUICK, tarball], {
      cwd: scratch.path,
    });
    await expectWorkingCommand(join(prefix, 'bin/breakwater'));
  });
});
