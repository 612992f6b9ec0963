import { fluxCrd } from '../../model/flux/crds.js';
import { ALL_FLUX_KINDS, fluxKindOf } from '../../model/flux/kinds.js';
import {
  CRD_KIND,
  groupKindOf,
  type KubeObject,
  keyOf,
  kindDefinedBy,
  parseKey,
} from '../../model/kubernetes/object.js';
import { profileObjects } from '../../model/world/initial-cluster.js';
import type { Scenario } from '../../model/world/scenario.js';
import { InputError } from '../scenario/input-error.js';
import { appliedManifests } from '../scenario/scenario-manifests.js';
import { standardNamespaces } from '../serve/serve.js';
import { CONTROL_PLANE, type LiveCluster } from './cluster.js';
import { send } from './user-requests.js';

/** A scenario with Flux's objects gets those of its release's definitions that it does not apply itself. */
function fluxDefinitions(manifests: readonly KubeObject[], flux: string): KubeObject[] {
  if (!manifests.some((manifest) => fluxKindOf(manifest))) return [];
  const own = manifests.filter((manifest) => groupKindOf(manifest) === CRD_KIND).map(kindDefinedBy);
  return ALL_FLUX_KINDS.flatMap(({ groupKind }) => (own.includes(groupKind) ? [] : (fluxCrd(groupKind, flux) ?? [])));
}

/** Creates what is there before the timeline starts. */
export function setUp(cluster: LiveCluster, scenario: Scenario): void {
  const manifests = appliedManifests(scenario);
  const provided = scenario.cluster.provides.objects;
  const namespaces = [...manifests.map(keyOf), ...provided].flatMap((key) => parseKey(key).namespace || []);
  const given = [
    ...standardNamespaces(namespaces),
    ...profileObjects(scenario),
    ...fluxDefinitions(manifests, scenario.flux),
  ];
  for (const [key, manifest] of [
    ...given.map((each) => [keyOf(each), each] as const),
    ...provided.map((key) => [key] as const),
  ]) {
    if (cluster.objects.has(key)) continue;
    const { kind, name } = parseKey(key);
    const refusal = send(cluster, CONTROL_PLANE, key, ({ apiVersion }) => ({
      verb: 'create',
      body: manifest ?? { apiVersion, kind, metadata: { name } },
      manager: 'cluster',
    }));
    if (refusal) throw new InputError(`${kind} ${name} can't be there from the start: ${refusal}`, scenario);
  }
}
