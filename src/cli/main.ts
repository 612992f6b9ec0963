#!/usr/bin/env node
import { Console } from 'node:console';
import { CommanderError } from 'commander';
import { neutralise } from '../report/terminal.js';
import { hideInMessage } from '../secrets/messages.js';
import { EXIT } from './exit-status.js';
import { createProgram } from './program.js';

/** Errors are told apart by name, because they lose their class on the way out of a worker thread. */
const USERS_ERRORS = ['InputError', 'ModelMistake'];

function complain(message: string): void {
  process.stderr.write(`stuckcheck: ${hideInMessage(message).split('\n').map(neutralise).join('\n  ')}\n`);
}

function statusOf(thrown: unknown): number {
  // Commander has already said what is wrong.
  if (thrown instanceof CommanderError) return thrown.exitCode === 0 ? EXIT.ok : EXIT.badInput;
  const error = thrown instanceof Error ? thrown : new Error(String(thrown));
  const isUsers = USERS_ERRORS.includes(error.name);
  if (process.env.STUCKCHECK_DEBUG) complain(error.stack ?? error.message);
  else if (isUsers) complain(error.message);
  else complain(`internal error: ${error.message}\nThis is a bug in stuckcheck. STUCKCHECK_DEBUG=1 shows where.`);
  return isUsers ? EXIT.badInput : EXIT.internalError;
}

// What a user's module logs as it loads must not end up inside the report.
globalThis.console = new Console(process.stderr);
process.stderr.on('error', () => {});
process.stdout.on('error', ({ code }: NodeJS.ErrnoException) => {
  // A reader that has seen enough, such as `head`, does not change the verdict.
  if (code === 'EPIPE' || code === 'ERR_STREAM_DESTROYED') return;
  complain(`cannot write to standard output (${code})`);
  process.off('exit', onEarlyExit).exit(EXIT.badInput);
});

// With --workers 0, a user's module runs on this thread and can end the process with any status.
function onEarlyExit(): void {
  complain('the run ended without a result: code called process.exit, or awaits what never happens');
  process.exitCode = EXIT.internalError;
}
process.on('exit', onEarlyExit);

try {
  await createProgram().parseAsync();
} catch (error) {
  process.exitCode = statusOf(error);
}
// Exiting ends the workers, and is quicker than closing them. Output that is still on its way would be lost.
await Promise.all([process.stdout, process.stderr].map((stream) => new Promise((done) => stream.write('', done))));
process.off('exit', onEarlyExit).exit();
