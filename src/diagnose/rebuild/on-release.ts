import { fluxCrd } from '../../../model/flux/crds.js';
import { findRelease } from '../../../model/flux/releases.js';
import { convert } from '../../../model/flux/schemas/convert.js';
import { groupKindOf, type KubeObject } from '../../../model/kubernetes/object.js';
import { mapFields, withFields } from '../../../model/kubernetes/plain-data.js';
import { pruneUnknown } from '../../../model/kubernetes/schema/structural.js';
import { typeFor } from '../../../model/kubernetes/type-lookup.js';
import type { Action, Manifests } from '../../../model/world/action.js';
import type { Scenario } from '../../../model/world/scenario.js';
import type { Json, JsonObject } from '../../engine/json.js';

/** The object was in a cluster, so a field that this release lacks is from another, and is no cause of a failure. */
function fitted(manifest: KubeObject, flux: string): KubeObject {
  const crd = fluxCrd(groupKindOf(manifest), flux);
  if (!crd) return manifest;
  const converted = convert(manifest, undefined, crd).manifest;
  const spec = typeFor(crd, converted.apiVersion, converted.kind, true).schema.fields?.get('spec');
  return spec && converted.spec ? withFields(converted, { spec: pruneUnknown(spec, converted.spec) }) : converted;
}

/** The scenario with its manifests as they would be written for its release. */
export function writtenForRelease(scenario: Scenario): Scenario {
  if (!findRelease(scenario.flux)) return scenario;
  const fit = (manifests: Manifests): Manifests => manifests.map((manifest) => fitted(manifest, scenario.flux));
  const fitAll = <Group extends JsonObject>(group: Group): Group =>
    mapFields(group, (held: Json) => held && (Array.isArray(held) ? fit(held) : fitAll(held as JsonObject))) as Group;
  const fitAction = (action: Action): Action => {
    if (action.type === 'commit') return { ...action, files: fitAll(action.files) };
    return 'manifests' in action && action.manifests ? { ...action, manifests: fit(action.manifests) } : action;
  };
  const remotes = Object.entries(scenario.remotes).map(([name, { files, charts, ...remote }]) => [
    name,
    { ...remote, ...(files && { files: fitAll(files) }), ...(charts && { charts: fitAll(charts) }) },
  ]);
  const timeline = scenario.timeline.map((step) => ({ ...step, action: fitAction(step.action) }));
  return { ...scenario, remotes: Object.fromEntries(remotes), timeline };
}
