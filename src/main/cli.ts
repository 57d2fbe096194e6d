#!/usr/bin/env node
import { VERSION } from './version.js';

const USAGE = `Breakwater: an OpenAI-compatible gateway for NVIDIA Triton Inference Server.

Usage:
  breakwater serve [options]    Serve Triton's models through OpenAI's API
  breakwater doctor [options]   Say why a Triton deployment is broken, and how to fix it
  breakwater --version

Each command takes --help.
`;

const WRONG_CALL = 2;

/** Each command loads only its own code. */
async function run([command = '', ...args]: string[]): Promise<number> {
  switch (command.toLowerCase()) {
    case 'serve':
      return (await import('./serve-command.js')).runServe(args);
    case 'doctor':
      return (await import('./doctor-command.js')).runDoctor(args);
    case '--version':
    case '-v':
      process.stdout.write(`${VERSION}\n`);
      return 0;
    case 'help':
    case '--help':
    case '-h':
      process.stdout.write(USAGE);
      return 0;
    default:
      if (command) process.stderr.write(`Unknown command ${JSON.stringify(command)}.\n\n`);
      process.stderr.write(USAGE);
      return WRONG_CALL;
  }
}

process.exitCode = await run(process.argv.slice(2));
