import { relative, resolve } from 'node:path';
import * as z from 'zod';
import { INJECTIONS, type InjectedFault, type ProcessSpec, processProblem } from '../../../model/world/programs.js';
import { refuse } from '../input-error.js';
import { controller, kind } from './names.js';
import { integer, oneOf, text } from './scalars.js';
import { scope } from './scope.js';
import { convert, list, mapping, optional, same } from './shapes.js';

const MOST = 1_000_000;
const textOrEmpty = z.literal('').or(text);

const written = mapping({
  name: text.describe('Its name in steps and reports.'),
  command: z
    .array(textOrEmpty, 'must be a list of the program and its arguments, such as [node, operator.js]')
    .describe('The program and its arguments. No shell reads them.'),
  env: optional(z.record(z.string(), textOrEmpty), 'Its environment, besides PATH, HOME and KUBECONFIG.'),
  cwd: optional(text, "The folder that it starts in. Default: the scenario's."),
});

function readProcess(process: ProcessSpec): ProcessSpec {
  const problem = processProblem(process);
  if (problem) refuse(problem[1], problem[0]);
  return { ...process, cwd: resolve(scope().folder ?? '.', process.cwd ?? '.') };
}

function writeProcess({ cwd = '.', command, ...rest }: ProcessSpec) {
  const { folder } = scope();
  return { ...rest, command: [...command], cwd: folder === undefined ? cwd : relative(folder, cwd) || '.' };
}

export const processes = list(convert(written, readProcess, writeProcess));

function readFault(given: InjectedFault): InjectedFault {
  const { fault, request, watch } = given;
  if (!request && ['kill', 'fail', 'timeout'].includes(fault)) refuse(`"${fault}" needs a "request"`);
  if (!watch && ['stall', 'skip'].includes(fault)) refuse(`"${fault}" needs a kind to "watch"`);
  return given;
}

const fault = mapping({
  fault: oneOf('fault', INJECTIONS),
  process: controller,
  step: integer(0, MOST).describe("The step that was taken last, counted from 1. 0 is the program's start."),
  request: optional(text, 'Such as "create ConfigMap/default/web-*". Default: the step itself.'),
  nth: optional(integer(1, MOST), 'Which of the requests that match.'),
  watch: optional(kind, 'The kind whose watch is held.'),
  lasts: optional(integer(0, MOST), 'How many more steps are taken before the watch goes on, or the restart comes.'),
});

export const injectedFaults = list(convert(fault, readFault, same));
