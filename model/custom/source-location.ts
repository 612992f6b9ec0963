import { dirname, isAbsolute, join, relative, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { SourceLocation } from '../world/scenario.js';

const pathOf = (script: string): string => (script.startsWith('file://') ? fileURLToPath(script) : script);

/** The frames of a stack that are in a file, innermost first. */
export function framesOf(stack: string | undefined): SourceLocation[] {
  return (stack ?? '').split('\n').flatMap((frame) => {
    const [, path, line] = /^\s+at (?:.*? \(|async )?(.+?):(\d+):\d+\)?$/.exec(frame) ?? [];
    const file = path && pathOf(path);
    return file && isAbsolute(file) ? [{ file, line: Number(line) }] : [];
  });
}

const HERE = dirname(fileURLToPath(import.meta.url));
/** Where this package's own code is: one folder once it is bundled, three before. */
const OWN_FOLDERS = import.meta.url.endsWith('.ts')
  ? ['model', 'properties', 'src'].map((folder) => join(HERE, '../..', folder))
  : [HERE];

/** Whether a path or a file URL is neither this package's nor a library's. */
export function isUsersFile(script: string): boolean {
  const file = pathOf(script);
  const isOwn = OWN_FOLDERS.some((own) => file.startsWith(own + sep));
  return isAbsolute(file) && !isOwn && !file.includes(`${sep}node_modules${sep}`);
}

/** The innermost frame in users' code. */
export function usersLine(stack: string | undefined): SourceLocation | undefined {
  const frame = framesOf(stack).find(({ file }) => isUsersFile(file));
  return frame && { file: relative('.', frame.file), line: frame.line };
}

/** Where users' code is, a few calls up from `called`. Each frame costs a look-up in a source map. */
export function callersLine(called: object = callersLine): SourceLocation | undefined {
  const { stackTraceLimit } = Error;
  const holder: { stack?: string } = {};
  Error.stackTraceLimit = 3;
  Error.captureStackTrace(holder, called as () => void);
  Error.stackTraceLimit = stackTraceLimit;
  return usersLine(holder.stack);
}
