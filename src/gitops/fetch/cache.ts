import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { FetchFailure } from './download.js';

const CHECKSUM_BYTES = 32;

const checksumOf = (key: string, content: Buffer | string = ''): Buffer =>
  createHash('sha256').update(key).update(content).digest();

function fileFor(key: string): string {
  const home = process.env.XDG_CACHE_HOME || join(homedir(), '.cache');
  return join(home, 'stuckcheck', 'fetched', checksumOf(key).toString('hex'));
}

/** An entry is one file, written whole or not at all. It starts with a checksum of its key and its content. */
export async function throughCache(key: string, download: () => Promise<Buffer>): Promise<Buffer> {
  const file = fileFor(key);
  if (existsSync(file)) return readEntry(key, file);
  const content = await download();
  using(file, () => {
    // What is fetched with the user's credentials is for that user alone.
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    writeFileAtomic.sync(file, Buffer.concat([checksumOf(key, content), content]), { mode: 0o600 });
  });
  return content;
}

function readEntry(key: string, file: string): Buffer {
  const entry = using(file, () => readFileSync(file));
  const content = entry.subarray(CHECKSUM_BYTES);
  if (checksumOf(key, content).equals(entry.subarray(0, CHECKSUM_BYTES))) return content;
  using(file, () => rmSync(file));
  throw new FetchFailure(`its copy in the cache was damaged, and is now removed (${file}). Run the check again`);
}

function using<Value>(file: string, work: () => Value): Value {
  try {
    return work();
  } catch (error) {
    throw new FetchFailure(`the cache cannot be used (${(error as NodeJS.ErrnoException).code}: ${file})`);
  }
}
