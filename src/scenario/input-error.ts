import { getSystemErrorMap } from 'node:util';
import { hideInMessage } from '../secrets/messages.js';

/** Where input is written: a file, or the option that gave it. */
export interface InputLocation {
  readonly file?: string | undefined;
  readonly line?: number | undefined;
}

/** The user's input is at fault. The message is `file:line: cause`, and never quotes a Secret's value. */
export class InputError extends Error {
  override readonly name = 'InputError';
  override readonly cause: string;
  readonly file: string | undefined;
  readonly line: number | undefined;

  constructor(cause: string, { file, line }: InputLocation = {}) {
    const place = file === undefined ? line && `line ${line}` : [file, line].filter(Boolean).join(':');
    super(hideInMessage(place ? `${place}: ${cause}` : cause));
    this.cause = hideInMessage(cause);
    this.file = file;
    this.line = line;
  }
}

/** A mistake found inside the schema, which adds the file and line. `path` leads on from the value being read. */
export class SchemaMistake extends InputError {
  constructor(
    cause: string,
    readonly path: PropertyKey[],
  ) {
    super(cause);
  }
}

export function refuse(cause: string, ...path: PropertyKey[]): never {
  throw new SchemaMistake(cause, path);
}

const MISSING = 'no such file or folder';
const PLAINER: Record<string, string> = { ENOENT: MISSING, ENOTDIR: MISSING, EISDIR: 'is a folder, not a file' };

/** A failure of the file system, in a user's words. An InputError passes through. */
export function fileError(error: unknown, file: string): InputError {
  if (error instanceof InputError) return error;
  const { code = 'unknown error', errno = 0 } = error as NodeJS.ErrnoException;
  return new InputError(PLAINER[code] ?? getSystemErrorMap().get(errno)?.[1] ?? `cannot be used (${code})`, { file });
}
