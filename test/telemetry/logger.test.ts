import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { describe, expect, it } from 'vitest';

const WRITER = fileURLToPath(new URL('log-writer.ts', import.meta.url));

/** Resolves once the child has logged everything, with nothing read from its stdout. */
async function logLines(count, format = 'json', prepare = (_child) => void _child) {
  const child = spawn(process.execPath, ['--import=tsx', WRITER, String(count), format], {
    timeout: 30_000,
  });
  const exited = once(child, 'exit');
  prepare(child);
  expect(String((await once(child.stderr, 'data'))[0])).toBe('logged');
  const finish = async () => {
    child.stdin.end();
    return text(child.stdout);
  };
  return { child, exited, finish };
}

const parseLines = (output) =>
  output
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));
const upTo = (length) => Array.from({ length }, (_, index) => index);

describe.concurrent('the logger', () => {
  it("writes JSON lines, with an error's causes but not its other properties", async () => {
    const output = await (await logLines(0)).finish();
    expect(parseLines(output)).toMatchObject([
      {
        level: 'error',
        time: expect.stringMatching(/^\d{4}-.*Z$/),
        msg: 'it\nbroke',
        err: { type: 'Error', stack: expect.any(String), cause: { message: 'WRONGPASS' } },
      },
    ]);
    expect(output).not.toContain('hunter2');
  });

  it('keeps control characters inert on a terminal', async () => {
    const [first, ...trace] = (await (await logLines(0, 'terminal')).finish())
      .trimEnd()
      .split('\n');
    expect(first.slice(8)).toBe(
      String.raw` ERROR it\u000abroke  model="a\u001b]0;title\u0007\r\nforged\u009b\u202e"`,
    );
    expect(trace[0]).toBe(String.raw`    Error: failed \u001b[2J`);
    expect(trace).toContain('    Error: WRONGPASS');
    expect(trace.filter((line) => !line.startsWith('    '))).toEqual([]);
  });

  it('loses nothing at exit when its reader is behind', async () => {
    const lines = parseLines(await (await logLines(2000)).finish());
    expect(lines.map((line) => line.index)).toEqual(upTo(2000));
  });

  it('drops whole lines past its bound, and says how many', async () => {
    const lines = parseLines(await (await logLines(10_000)).finish());
    const notice = lines.pop();
    expect(lines.length).toBeLessThan(5000);
    expect(lines.map((line) => line.index)).toEqual(upTo(lines.length));
    expect(notice).toMatchObject({ level: 'warn', lines: 10_000 - lines.length });
  });

  it('exits although nothing ever reads stdout', async () => {
    const { child, exited } = await logLines(2000);
    child.stdin.end();
    expect(await exited).toEqual([0, null]);
  });

  it('carries on when stdout is closed', async () => {
    const { child, exited } = await logLines(2000, 'json', ({ stdout }) => stdout.destroy());
    child.stdin.end();
    expect(await exited).toEqual([0, null]);
  });
});
