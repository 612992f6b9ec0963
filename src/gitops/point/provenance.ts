import { keyOf } from '../../../model/kubernetes/object.js';
import type { Provenance } from '../../../model/world/scenario.js';
import type { BuildOutcome, Walk } from '../build/walk.js';

const filesOf = (outcome: BuildOutcome): readonly string[] =>
  outcome.type === 'failed' ? outcome.failure.files : ('files' in outcome && outcome.files) || [];

export function provenanceOf({ objects, builds }: Walk): Provenance {
  return {
    objects: new Map(objects.map(({ manifest, location, by }) => [keyOf(manifest), { location, by }])),
    files: new Map(builds.map(({ kustomization, outcome }) => [keyOf(kustomization.manifest), filesOf(outcome)])),
  };
}
