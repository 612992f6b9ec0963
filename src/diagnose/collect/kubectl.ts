import { execFile } from 'node:child_process';
import { MINUTE } from '../../engine/duration.js';
import { InputError } from '../../scenario/input-error.js';
import { Masker } from '../../secrets/masker.js';

/** The only commands that are ever run. None of them writes. */
export type ReadCommand = 'get' | 'logs' | 'api-resources' | 'config view';

/** `refusal` says why the call failed. What it printed by then is in `text`. */
export type Answer = { readonly text: string; readonly refusal?: string };

export const FORBIDDEN = 'it is forbidden';
const LONGEST_CALL = 2 * MINUTE;
const MOST_BYTES = 256 * 2 ** 20;
const LONGEST_REFUSAL = 200;

function refusalOf({ code, killed }: { code?: string | number | null; killed?: boolean }, stderr: string): string {
  if (code === 'ERR_CHILD_PROCESS_STDIO_MAXBUFFER') return `the answer is larger than ${MOST_BYTES / 2 ** 20} MiB`;
  if (killed) return 'kubectl did not answer in time';
  if (/\(Forbidden\)/.test(stderr)) return FORBIDDEN;
  // After an error in a template, kubectl prints the objects that it gave the template.
  if (/executing template/.test(stderr)) return 'kubectl could not print it';
  const last = stderr.trim().split('\n').at(-1) || `kubectl ended with status ${code}`;
  return new Masker().mask(last.replace(/^error: /i, '')).slice(0, LONGEST_REFUSAL);
}

/** Runs the user's own kubectl, so that their kubeconfig, plugins and proxies apply. */
export function kubectl(context: string | undefined, command: ReadCommand, args: readonly string[]): Promise<Answer> {
  const flags = ['--request-timeout=60s', ...(context === undefined ? [] : [`--context=${context}`])];
  const limits = { timeout: LONGEST_CALL, maxBuffer: MOST_BYTES };
  return new Promise((resolve, reject) => {
    const child = execFile('kubectl', [...command.split(' '), ...args, ...flags], limits, (error, text, stderr) => {
      if (error?.code === 'ENOENT')
        reject(new InputError('needs kubectl, which is not on PATH', { file: '--cluster' }));
      else resolve({ text, refusal: error ? refusalOf(error, stderr) : undefined });
    });
    // Otherwise it would wait for a user name, if the context has none.
    child.stdin?.end();
  });
}
