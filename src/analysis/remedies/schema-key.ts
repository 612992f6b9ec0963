import { fluxCrd } from '../../../model/flux/crds.js';
import { ALL_FLUX_KINDS } from '../../../model/flux/kinds.js';
import { asObject, mapFields } from '../../../model/kubernetes/plain-data.js';
import type { Scenario } from '../../../model/world/scenario.js';
import { memoize } from '../../engine/collections.js';
import { type Json, valueAt } from '../../engine/json.js';

const wordsIn = memoize((timeline: Scenario['timeline']) =>
  memoize((remotes: Scenario['remotes']) => new Set(JSON.stringify([timeline, remotes]).match(/[A-Za-z0-9]+/g))),
);

/**
 * Equal for two releases whose schemas treat the scenario alike. A field that it names nowhere, not even in a patch,
 * counts only by its default.
 */
export function schemaKey(scenario: Scenario, flux: string): string {
  const words = wordsIn(scenario.timeline)(scenario.remotes);
  // A user's controller may write anything.
  const isNamed = (word: string): boolean => words.has(word) || Boolean(scenario.modules?.length);
  const named = ALL_FLUX_KINDS.filter(({ kind }) => isNamed(kind));
  const kinds = ALL_FLUX_KINDS.filter((each) => named.some((one) => one === each || one.creates?.kind === each.kind));
  const versions = kinds.map(({ groupKind }) => fluxCrd(groupKind, flux, scenario)?.spec?.versions);
  return JSON.stringify(versions, (key, value: Json) =>
    key === 'properties'
      ? mapFields(asObject(value), (field, name) =>
          isNamed(name) || valueAt(field, 'default') !== undefined ? field : undefined,
        )
      : value,
  );
}
