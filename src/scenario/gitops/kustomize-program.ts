import { execFile } from 'node:child_process';
import { accessSync, constants, statSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';
import { MINUTE } from '../../engine/duration.js';
import { InputError } from '../input-error.js';
import { BuildFailure, Unbuildable } from './build-errors.js';

const PROGRAMS = [
  ['kustomize', 'build'],
  ['kubectl', 'kustomize'],
] as const;
// As in Flux, a kustomization may read any file of the artifact. Plugins and Helm are off unless asked for.
const FLAGS = ['--load-restrictor', 'LoadRestrictionsNone'];
const HOW_TO_INSTALL =
  'this overlay needs kustomize, and neither kustomize nor kubectl is on PATH. Install one: ' +
  '"brew install kustomize", "conda install -c conda-forge kustomize", or see ' +
  'https://kubectl.docs.kubernetes.io/installation/kustomize/';

function findProgram(name: string): string | undefined {
  const file = process.platform === 'win32' ? `${name}.exe` : name;
  // A relative entry in PATH would let the repository under test supply the program.
  const folders = (process.env.PATH ?? '').split(delimiter).filter((folder) => isAbsolute(folder));
  return folders.map((folder) => join(folder, file)).find(isExecutable);
}

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** What kustomize prints for `folder`. `origin` names the overlay if the program is missing. */
export function runKustomize(folder: string, origin: string): Promise<string> {
  const found = PROGRAMS.map(([name, verb]) => ({ program: findProgram(name), verb })).find(({ program }) => program);
  if (!found?.program) throw new InputError(HOW_TO_INSTALL, { file: origin });
  const { program, verb } = found;
  const options = { env: { ...process.env, GIT_ALLOW_PROTOCOL: 'none' }, maxBuffer: 2 ** 28, timeout: 2 * MINUTE };
  return new Promise((resolve, reject) => {
    execFile(program, [verb, folder, ...FLAGS], options, (error, stdout, stderr) => {
      if (!error) return resolve(stdout);
      const complaint = /^error: (.*)/ims.exec(stderr)?.[1]?.trim();
      if (complaint && error.code === 1 && !complaint.startsWith('unknown flag')) reject(new BuildFailure(complaint));
      else reject(new Unbuildable(`${program} did not finish (${error.signal ?? `exit status ${error.code}`})`));
    });
  });
}
