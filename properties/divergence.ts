import { displayKey, type KubeObject, keyOf, type ObjectKey } from '../model/kubernetes/object.js';
import type { Manifests } from '../model/world/action.js';
import { groupBy } from '../src/engine/collections.js';

/** An object that does not match its source, and how. */
export type Divergence = readonly [object: ObjectKey, explanation: string, extraFields?: Difference['extraFields']];

export type Difference = {
  readonly text: string;
  /** Where the live object has fields that should have gone. */
  readonly extraFields?: readonly (readonly (string | number)[])[];
};

/** A divergence of the Flux object itself, not of something that it applies. */
export const itself = (key: ObjectKey, text: string): Divergence[] => [[key, `${displayKey(key)} ${text}`]];

/** Compares each object that `source` has now, or had earlier. */
export function divergencesAmong(
  now: Manifests,
  earlier: Manifests,
  source: string,
  compare: (key: ObjectKey, manifest: KubeObject | undefined, earlier: Manifests) => Difference | undefined,
): Divergence[] {
  const [wanted, older] = [groupBy(now, keyOf), groupBy(earlier, keyOf)];
  return [...new Set([...wanted.keys(), ...older.keys()])].flatMap((key): Divergence[] => {
    const found = compare(key, wanted.get(key)?.[0], older.get(key) ?? []);
    return found ? [[key, `${displayKey(key)} does not match ${source}: ${found.text}`, found.extraFields]] : [];
  });
}
