import { flagsIn, type FlagSyntax } from '../core/flags.js';
import { parseRelease, type Release } from './release.js';

export const DOCTOR_USAGE = `Usage: breakwater doctor --log FILE|-
       breakwater doctor --model-repository DIR [--triton-release YY.MM]
       breakwater doctor --triton HOST:PORT [--no-generate] [--config FILE]
                         [--tokenizer DIR|HUB_ID] [--model-repository DIR]

Says why a Triton deployment is broken, and how to fix it.

  --log FILE|-             Read the log of a Triton that did not start or has died
  --model-repository DIR   Check a model repository before Triton is started
  --triton-release YY.MM   Also check its engines against that container, such as 24.10
  --triton HOST:PORT       Examine a live Triton, with one short generation on each model
  --no-generate            Leave those generations out
  --json                   Print {"findings": [...]}

With --triton, --config, --tokenizer and --model-repository mean what they mean to serve.
--config alone examines the Tritons that the file names.

The exit status is 0 with no errors, 1 with errors, and 2 for a wrong call.
`;

export class WrongCall extends Error {}

export type Examination =
  | { readonly kind: 'log'; readonly path: string }
  | { readonly kind: 'repository'; readonly path: string; readonly release?: Release }
  | { readonly kind: 'triton'; readonly settingArgs: string[]; readonly generates: boolean };

const SETTINGS = ['triton', 'config', 'tokenizer', 'model-repository'];
const SWITCHES = ['json', 'no-generate'];
const SYNTAX: FlagSyntax = {
  withValue: [...SETTINGS, 'log', 'triton-release'],
  switches: SWITCHES,
  Refusal: WrongCall,
  strayValue: (value) => `'${value}' has no option before it, such as --log or --triton.`,
};

/** Reads the arguments after `doctor`. */
export function parseCall(args: string[]): { examination: Examination; json: boolean } | 'help' {
  if (args.includes('--help') || args.includes('-h')) return 'help';
  const given = readOptions(args);
  const json = given.delete('json');
  const allowOnly = (lead: string, others: readonly string[]): void => {
    const stray = [...given.keys()].find((name) => name !== lead && !others.includes(name));
    if (stray) throw new WrongCall(`--${stray} does not go with --${lead}. See --help.`);
  };

  const log = given.get('log');
  if (log !== undefined) {
    allowOnly('log', []);
    return { json, examination: { kind: 'log', path: log } };
  }
  if (given.has('triton') || given.has('config')) {
    allowOnly(given.has('triton') ? 'triton' : 'config', [...SETTINGS, 'no-generate']);
    const generates = !given.delete('no-generate');
    const settingArgs = [...given].map(([name, value]) => `--${name}=${value}`);
    return { json, examination: { kind: 'triton', settingArgs, generates } };
  }
  const path = given.get('model-repository');
  if (path === undefined) {
    throw new WrongCall(`Give --log, --model-repository or --triton.\n\n${DOCTOR_USAGE.trimEnd()}`);
  }
  allowOnly('model-repository', ['triton-release']);
  const typed = given.get('triton-release');
  const release = typed === undefined ? undefined : parseRelease(typed);
  if (typed !== undefined && !release) {
    throw new WrongCall(`--triton-release takes a release such as 24.10, not '${typed}'.`);
  }
  return { json, examination: { kind: 'repository', path, release } };
}

function readOptions(args: string[]): Map<string, string> {
  const given = new Map<string, string>();
  for (const { name, rawName, value } of flagsIn(args, SYNTAX)) {
    if (given.has(name) && name !== 'triton' && !SWITCHES.includes(name)) {
      throw new WrongCall(`${rawName} is given more than once.`);
    }
    given.set(name, [given.get(name), value].filter(Boolean).join(','));
  }
  return given;
}
