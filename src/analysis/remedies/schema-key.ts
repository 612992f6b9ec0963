import { fluxCrd } from '../../../model/flux/crds.js';
import { ALL_FLUX_KINDS } from '../../../model/flux/kinds.js';
import type { KubeObject } from '../../../model/kubernetes/object.js';
import { asObject, mapFields } from '../../../model/kubernetes/plain-data.js';
import type { Scenario } from '../../../model/world/scenario.js';
import { memoize } from '../../engine/collections.js';
import { type Json, valueAt } from '../../engine/json.js';

/** The kinds that a scenario deals in, and a key for the part of a CRD that can matter to it. */
function concernsOf(words: ReadonlySet<string> | 'all') {
  const isNamed = (word: string): boolean => words === 'all' || words.has(word);
  const named = ALL_FLUX_KINDS.filter(({ kind }) => isNamed(kind));
  const matters = (field: Json, name: string): Json | undefined =>
    isNamed(name) || valueAt(field, 'default') !== undefined ? field : undefined;
  return {
    kinds: ALL_FLUX_KINDS.filter((each) => named.some((one) => one === each || one.creates?.kind === each.kind)),
    keyOf: memoize(({ spec }: KubeObject) =>
      JSON.stringify(spec?.versions, (key, value: Json) =>
        key === 'properties' ? mapFields(asObject(value), matters) : value,
      ),
    ),
  };
}

const concernsIn = memoize((timeline: Scenario['timeline']) =>
  memoize((remotes: Scenario['remotes']) =>
    concernsOf(new Set(JSON.stringify([timeline, remotes]).match(/[A-Za-z0-9]+/g))),
  ),
);
const EVERYTHING = concernsOf('all');

/**
 * Equal for two releases whose schemas treat the scenario alike. A field that it names nowhere, not even in a patch,
 * counts only by its default. A user's controller may write any.
 */
export function schemaKey(scenario: Scenario, flux: string): string {
  const { kinds, keyOf } = scenario.modules?.length ? EVERYTHING : concernsIn(scenario.timeline)(scenario.remotes);
  const crds = kinds.map(({ groupKind }) => fluxCrd(groupKind, flux, scenario));
  return crds.map((crd) => crd && keyOf(crd)).join();
}
