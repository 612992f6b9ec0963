import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { gunzipSync } from 'node:zlib';

const FOLDER = fileURLToPath(new URL('../test/recorded', import.meta.url));

/** A timeline that ran on real controllers. Its `expect` steps hold what they showed. */
export interface Recording {
  readonly name: string;
  /** Whether something stayed stuck, or null if either verdict can be defended. */
  readonly stuck: boolean | null;
  readonly scenario: string;
}

export interface Recordings {
  /** The file's name, `flux-RELEASE` with an optional `_LABEL`. */
  readonly set: string;
  readonly flux: string;
  readonly recordings: readonly Recording[];
}

export function allRecordings(): Recordings[] {
  return readdirSync(FOLDER)
    .filter((file) => file.endsWith('.jsonl.gz'))
    .sort()
    .map((file) => {
      const set = basename(file, '.jsonl.gz');
      const lines = String(gunzipSync(readFileSync(join(FOLDER, file)))).trim();
      const recordings = lines.split('\n').map((line) => JSON.parse(line) as Recording);
      return { set, flux: set.replace(/^flux-|_.*/g, ''), recordings };
    });
}
