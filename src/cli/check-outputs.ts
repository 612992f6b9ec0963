import { accessSync, constants, fstatSync, readFileSync, realpathSync, type Stats, statSync } from 'node:fs';
import { basename, dirname, join, sep } from 'node:path';
import { fileError, InputError } from '../scenario/input-error.js';

/** The first line of a saved scenario, by which a later run knows that it may replace the file. */
export const SAVED_HEADER = '# Saved by stuckcheck. Remove this line, and --save will never replace the file.\n';

/** How each thing that stuckcheck writes begins: a scenario, then a report in each format. */
const OWN_OUTPUT = [
  /^# Saved by stuckcheck\./,
  /^[^\n]*(?:: (?:holds|violated|inconclusive)[^\n]*|, by release of Flux )\((?:check|replay|fuzz|diagnose)\b|^This is shard /,
  /^<!-- stuckcheck -->\n/,
  /^::(?:error|warning) [^\n]*title=[^\n]*(?: violates |expect at | is inconclusive::)/,
  /^\{\s*"apiVersion": "stuckcheck\/v1",\s*"kind": "Report"/,
  /^<\?xml [^\n]*\n<testsuites>/,
  /"driver": \{\s*"name": "stuckcheck"/,
  /^<!doctype html>.*<title>stuckcheck: /s,
];
const YAML_NAME = /\.ya?ml$|^kustomization$/i;

export interface Inputs {
  /** The files that the run reads. `-` is standard input. */
  readonly files: readonly string[];
  /** The folders in which it may read any file: kustomize does in a repository, and a module does in its project. */
  readonly folders?: readonly string[];
}

/** Says before a long run that an output could not be written, or would replace the user's work. */
export function checkOutputs(outputs: readonly (string | undefined)[], inputs: Inputs): void {
  const taken = new Set<string>();
  for (const file of outputs) {
    if (file === undefined || file === '-') continue;
    const existing = statOf(file);
    if (existing?.isDirectory()) throw new InputError('is a folder, not a file', { file });
    try {
      accessSync(existing ? file : dirname(file), constants.W_OK);
      const path = existing?.isFile() ? realpathSync(file) : join(realpathSync(dirname(file)), basename(file));
      if (taken.has(path)) throw new InputError('is named for two outputs', { file });
      taken.add(path);
      const objection = existing?.isFile() && objectionTo(path, existing, inputs);
      if (objection)
        throw new InputError(`${objection}, so it is not overwritten; delete it or choose another name`, { file });
    } catch (error) {
      throw fileError(error, existing ? file : dirname(file));
    }
  }
}

/** `path` is where the output leads, through any links. */
function objectionTo(path: string, stats: Stats, { files, folders = [] }: Inputs): string | undefined {
  const inputs = files.map((input) => (input === '-' ? fstatSync(0) : statOf(input)));
  if (inputs.some((input) => input?.ino === stats.ino && input.dev === stats.dev)) return 'is an input of this run';
  // Without its zero bytes, UTF-16 can be recognised too.
  const start = readFileSync(path).toString('utf8', 0, 2000).replaceAll('\0', '');
  if (OWN_OUTPUT.some((pattern) => pattern.test(start))) return undefined;
  const isManifest =
    YAML_NAME.test(basename(path)) && folders.some((folder) => path.startsWith(realpathSync(folder) + sep));
  // An empty file, as mktemp makes, holds no work. In a repository an empty manifest still has a meaning.
  return stats.size === 0 && !isManifest ? undefined : 'is a file that stuckcheck did not write';
}

export function statOf(file: string): Stats | undefined {
  try {
    return statSync(file);
  } catch {
    return undefined;
  }
}
