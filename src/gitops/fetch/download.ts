import { mapUrlCredentials } from '../../secrets/messages.js';
import { findProgram } from '../build/program.js';
import { runProgram } from '../build/run-program.js';

/** Its message completes "X could not be fetched:". */
export class FetchFailure extends Error {}

/** One thing that can be fetched. */
export interface Download {
  /** What reports call it. It tells downloads apart, and holds no credential. */
  readonly name: string;
  /** Its content is taken never to change, so it is fetched only once. */
  readonly isPinned: boolean;
  /** Gives it as a .tgz. `folder` is empty, and is removed afterwards. @throws FetchFailure */
  run(folder: string, signal: AbortSignal | undefined): Promise<Buffer>;
}

const HOST = String.raw`(\w[\w.-]*|\[[\da-f:]+\])(:\d+)?`;
const ADDRESS = new RegExp(String.raw`^([a-z]+)://(\w[\w.-]*@)?${HOST}(/[\w.~%+@/-]*)?$`, 'i');

/** Without a password or a token, which a command line would show to others. An SSH user is no secret. */
export const publicUrl = (url: string): string =>
  url
    .replace(/^(ssh:\/\/\w[\w.-]*):[^/]*@/i, '$1@')
    .replace(/^(?!ssh:)(\w+:\/\/)[^/]*@/i, '$1')
    .replace(/[?#].*/s, '');

/** A pull request can name anything, so only a plain address of these schemes gets to a program. */
export function requireAddress(url: string, schemes: readonly string[]): void {
  const scheme = ADDRESS.exec(url)?.[1] ?? '';
  if (!schemes.includes(scheme))
    throw new FetchFailure(`it is no plain address that starts with ${schemes.join(', ')}`);
}

/** Standard output of a program that may use the network and the user's credentials. */
export async function runOnline(
  [name = '', ...args]: readonly string[],
  options: { readonly cwd: string; readonly env: NodeJS.ProcessEnv; readonly signal: AbortSignal | undefined },
): Promise<string> {
  const program = findProgram(name);
  if (!program) throw new FetchFailure(`${name} is not on PATH`);
  const { stdout, stderr, failure } = await runProgram([program, ...args], options);
  if (!failure) return stdout;
  const complaint = /^(?:fatal|error): (.*)/im.exec(stderr)?.[1]?.trim().replace(/\.$/, '');
  const said = complaint && mapUrlCredentials(complaint, () => '***').slice(0, 300);
  throw new FetchFailure(said ? `${name} says: ${said}` : `${name} did not finish (${failure})`);
}
