import { createHash } from 'node:crypto';
import { isJsonObject, type Json } from '../../src/engine/json.js';
import type { Manifests } from '../world/action.js';

export type Files = Readonly<Record<string, Manifests>>;
/** Chart, then version, then what it installs. */
export type Charts = Readonly<Record<string, Readonly<Record<string, Manifests>>>>;
/** The versions of each chart. */
export type Index = Readonly<Record<string, readonly string[]>>;

export type Chart = {
  readonly name: string;
  readonly version: string;
  /** Empty where the scenario does not say what the chart installs. */
  readonly manifests: Manifests;
};

/** What an artifact holds. */
export type Content = {
  readonly files?: Files;
  /** A packaged chart: a HelmChart's artifact, or an OCIRepository's that points to a chart. */
  readonly chart?: Chart;
  /** Unpackaged charts in a Git repository or a bucket, by path or by the name of their folder. */
  readonly charts?: Charts;
  readonly index?: Index;
  /** An OCI layer that was copied as it is, and that no reader can unpack. */
  readonly notTarball?: boolean;
  /** It comes from a URL that no remote describes, so it is taken to hold whatever is asked of it. */
  readonly assumed?: boolean;
};

export function digestOf(value: Json, algorithm: 'sha1' | 'sha256' = 'sha256'): string {
  return createHash(algorithm).update(JSON.stringify(value, sortKeys)).digest('hex');
}

function sortKeys(_key: string, value: Json): Json {
  return isJsonObject(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value;
}

/** The entry of a record keyed by users' names, for which `constructor` is a name like any other. */
export function entryOf<T>(record: Readonly<Record<string, T>> | undefined, key: string): T | undefined {
  return record && Object.hasOwn(record, key) ? record[key] : undefined;
}
