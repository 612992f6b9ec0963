import { InputError } from '../../scenario/input-error.js';
import { BuildFailure, Unbuildable } from '../read/build-errors.js';
import { findProgram, isolated, offlineEnvironment } from './program.js';
import { runProgram } from './run-program.js';

const PROGRAMS = [
  ['kustomize', 'build'],
  ['kubectl', 'kustomize'],
] as const;
const HOW_TO_INSTALL =
  'this overlay needs kustomize, and neither kustomize nor kubectl is on PATH. Install one: ' +
  '"brew install kustomize", "conda install -c conda-forge kustomize", or see ' +
  'https://kubectl.docs.kubernetes.io/installation/kustomize/';

/** Each overlay reads only files below its own folder. Plugins and Helm are off unless a flag asks for them. */
const FLAGS = ['--load-restrictor', 'LoadRestrictionsRootOnly'];

/** How kustomize reports that it was stopped, with the reason to give. Flux might have built the overlay. */
const STOPPED: readonly (readonly [RegExp, string])[] = [
  [/Get "https?:|failed to run '.*git|no 'git' program/i, 'it needs a file or a base from the network'],
  [/security; file/, "a plugin's configuration that it generates names a file outside the overlay's folder"],
];

export const hasKustomize = (): boolean => PROGRAMS.some(([name]) => findProgram(name));

/** The words that start kustomize, up to the folder. `origin` names the overlay if the program is missing. */
export function kustomizeCommand(origin: string): string[] {
  const found = PROGRAMS.map(([name, verb]) => ({ program: findProgram(name), verb })).find(({ program }) => program);
  if (!found?.program) throw new InputError(HOW_TO_INSTALL, { file: origin });
  return [...isolated(found.program), found.verb, ...FLAGS];
}

/** What kustomize prints for `folder`. @throws BuildFailure, Unbuildable */
export async function runKustomize(command: string[], folder: string, signal?: AbortSignal): Promise<string> {
  const { stdout, stderr, failure } = await runProgram([...command, folder], {
    cwd: process.cwd(),
    env: offlineEnvironment(),
    signal,
  });
  if (!failure) return stdout;
  const [, stopped] = STOPPED.find(([pattern]) => pattern.test(stderr)) ?? [];
  if (stopped) throw new Unbuildable(stopped);
  const complaint = /^error: (.*)/ims.exec(stderr)?.[1]?.trim();
  if (complaint && failure === 'exit status 1' && !complaint.startsWith('unknown flag'))
    throw new BuildFailure(complaint);
  throw new Unbuildable(`kustomize did not finish (${failure})`);
}
