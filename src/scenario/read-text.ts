import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { fileError, InputError } from './input-error.js';

const MEBIBYTE = 1024 * 1024;
export const MAX_FILE_BYTES = 64 * MEBIBYTE;
const STANDARD_INPUT = 0;

/** A file's text, with `\n` line ends and no byte-order mark. `-` is standard input. */
export function readText(file: string, maxBytes: number = MAX_FILE_BYTES): string {
  const name = file === '-' ? 'standard input' : file;
  let bytes: Buffer | undefined;
  let descriptor = STANDARD_INPUT;
  try {
    if (file !== '-') descriptor = openSync(file, 'r');
    bytes = readUpTo(descriptor, maxBytes);
  } catch (error) {
    throw fileError(error, name);
  } finally {
    if (descriptor !== STANDARD_INPUT) closeSync(descriptor);
  }
  if (!bytes) throw new InputError(`is larger than the limit of ${maxBytes / MEBIBYTE} MiB`, { file: name });
  return decodeText(bytes, name);
}

/** Reads in chunks, because a pipe or a device has no size to ask for. */
function readUpTo(descriptor: number, maxBytes: number): Buffer | undefined {
  if (fstatSync(descriptor).size > maxBytes) return undefined;
  const chunk = Buffer.allocUnsafe(64 * 1024);
  const chunks: Buffer[] = [];
  for (let total = 0; total <= maxBytes; ) {
    try {
      const length = readSync(descriptor, chunk);
      if (length === 0) return Buffer.concat(chunks);
      chunks.push(Buffer.from(chunk.subarray(0, length)));
      total += length;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EAGAIN') throw error;
      // A pipe in non-blocking mode has nothing yet.
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 10);
    }
  }
  return undefined;
}

/** UTF-8, or the UTF-16 that a byte-order mark announces. */
export function decodeText(bytes: Uint8Array, file?: string): string {
  const notText = (cause: string): InputError =>
    new InputError(`is not a text file: ${cause}; save it as UTF-8`, { file });
  const decoder = new TextDecoder(getBOMEncoding(bytes) ?? 'utf-8', { fatal: true });
  let text: string;
  try {
    text = decoder.decode(bytes);
  } catch {
    throw notText(`it has bytes that are not ${decoder.encoding.toUpperCase()}`);
  }
  if (text.includes('\0')) throw notText('it has NUL bytes');
  return text.replace(/^\uFEFF+/, '').replace(/\r\r?\n|\r/g, '\n');
}
