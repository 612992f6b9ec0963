import { readFileSync, writeFileSync } from 'node:fs';
import { gunzipSync, gzipSync } from 'node:zlib';
import { displayKey } from '../../../model/kubernetes/object.js';
import type { Scenario } from '../../../model/world/scenario.js';
import type { Collected } from '../../../src/diagnose/collect/cluster-reader.js';

/** What is wrong in a stuck scenario, from its `known` entry and the comments that head its file. */
export interface Truth {
  readonly object: string;
  /** A pattern for what a right answer names anywhere. */
  readonly names: string;
  /** A pattern for its first cause. */
  readonly cause: string;
  /** The action of the edit that cures it. */
  readonly cure: string;
}

export const FORMS = ['table', 'files', 'cluster'] as const;

/** One stuck cluster: as `flux get all` shows it, as the files that a user would attach, and as `--cluster` collects it. */
export interface Dump {
  readonly name: string;
  readonly forms: Readonly<Record<(typeof FORMS)[number], readonly Collected[]>>;
}

export function truthOf({ file = '', known }: Scenario): Truth {
  const header = (name: string): string =>
    new RegExp(`^# ${name}: (.*)`, 'm').exec(readFileSync(file, 'utf8'))?.[1] ?? '';
  return {
    object: displayKey(known[0]?.object ?? ''),
    names: header('names'),
    cause: header('cause'),
    cure: header('cure'),
  };
}

export const readDumps = (file: string): Dump[] => JSON.parse(gunzipSync(readFileSync(file)).toString());
export const writeDumps = (file: string, dumps: readonly Dump[]): void =>
  writeFileSync(file, gzipSync(JSON.stringify(dumps), { level: 9 }));
