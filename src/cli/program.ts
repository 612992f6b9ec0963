import { Command } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { neutralise } from '../report/terminal.js';
import { hideInMessage } from '../secrets/messages.js';
import { addDiagnoseCommand } from './diagnose-command.js';
import { addInitCommand } from './init-command.js';
import { addMergeCommand } from './merge-command.js';
import { addRunCommand } from './run-command.js';
import { addServeCommand } from './serve-command.js';

const EPILOGUE = `
Exit status: 2 bad input; 1 a finding that is not known, or a failed expect; 3 inconclusive; else 0.`;

/** A command's file only declares it. Its action imports what it needs, so that start-up stays quick. */
export function createProgram(): Command {
  const program = new Command('stuckcheck')
    .description(manifest.description)
    .version(manifest.version)
    .addHelpText('afterAll', EPILOGUE)
    .configureOutput({
      outputError: (text, write) => write(hideInMessage(text).split('\n').map(neutralise).join('\n')),
    })
    .exitOverride();
  addRunCommand(program, 'check');
  addRunCommand(program, 'replay');
  addRunCommand(program, 'fuzz');
  addDiagnoseCommand(program);
  addServeCommand(program);
  addInitCommand(program);
  addMergeCommand(program);
  return program;
}
