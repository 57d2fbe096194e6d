/** What a process group uses, from Linux's /proc. It covers every thread and every child. */
import { readdirSync, readFileSync } from 'node:fs';

const MICROSECONDS_PER_TICK = 10_000;

export function cpuMicroseconds(groupId: number): number {
  const ticks = membersOf(groupId).map(({ stat }) => Number(stat[11]) + Number(stat[12]));
  return ticks.reduce((sum, each) => sum + each, 0) * MICROSECONDS_PER_TICK;
}

export function residentBytes(groupId: number): number {
  const kibibytes = membersOf(groupId).map(({ pid }) => /VmRSS:\s*(\d+)/.exec(read(pid, 'status')));
  return kibibytes.reduce((sum, match) => sum + Number(match?.[1] ?? 0), 0) * 1024;
}

/** Starts a watch on the share of the machine's working time that its hypervisor gives to others. */
export function watchStolenShare(): () => number {
  const ticks = () => readFileSync('/proc/stat', 'utf8').split(/\s+/, 9).slice(1).map(Number);
  const before = ticks();
  return () => {
    const since = ticks().map((now, at) => now - (before[at] ?? 0));
    const [user = 0, nice = 0, system = 0, , , irq = 0, softIrq = 0, stolen = 0] = since;
    return stolen / (user + nice + system + irq + softIrq + stolen);
  };
}

/** `stat` starts at the third field, after the name, which may hold spaces. */
function membersOf(groupId: number): { pid: string; stat: string[] }[] {
  return readdirSync('/proc')
    .filter((pid) => /^\d+$/.test(pid))
    .map((pid) => ({
      pid,
      stat: read(pid, 'stat')
        .replace(/^.*\) /s, '')
        .split(' '),
    }))
    .filter(({ stat }) => Number(stat[2]) === groupId);
}

function read(pid: string, file: string): string {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'utf8');
  } catch {
    return '';
  }
}
