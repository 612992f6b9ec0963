import { buildOverlay, postBuild } from '../model/flux/kustomize/build.js';
import { intentsOf } from '../model/flux/kustomize/intent.js';
import { inventoryOf, keyOfEntry } from '../model/flux/kustomize/inventory.js';
import { isMarked, isOwnedBy } from '../model/flux/kustomize/keys.js';
import { ignoredPaths } from '../model/flux/kustomize/normalize.js';
import { placed } from '../model/flux/kustomize/requests.js';
import { sourceKeyOf, specOf, variableKeysOf } from '../model/flux/kustomize/spec.js';
import { contentOf } from '../model/flux/source/artifact.js';
import { wantedContent } from '../model/flux/source/wanted.js';
import { asKept } from '../model/kubernetes/cluster/installed-kinds.js';
import { typeOf } from '../model/kubernetes/cluster/server.js';
import { storedObject } from '../model/kubernetes/cluster/stored-object.js';
import { displayKey, type KubeObject, keyOf, parseKey } from '../model/kubernetes/object.js';
import { readStored } from '../model/kubernetes/write.js';
import type { Files } from '../model/remotes/content.js';
import type { ClusterView } from '../model/runtime/definition.js';
import type { Manifests } from '../model/world/action.js';
import { jsonEqual } from '../src/engine/json.js';
import { differenceOf } from './converges-to-source-object.js';
import { type Difference, type Divergence, divergencesAmong, itself } from './divergence.js';

const ANY_RELEASE = { settings: { behaviours: { strictSubstitutionGate: true, decryptKey: true } } };

/** Compares the cluster with what the Kustomization's remote holds now, whatever the controllers have fetched. */
export function divergencesFromGit(cluster: ClusterView, kustomization: KubeObject): Divergence[] {
  const source = sourceKeyOf(kustomization);
  const content = wantedContent(cluster, source);
  if (!content || content.assumed || specOf(kustomization).kubeConfig) return [];
  const divergences = divergencesFrom(cluster, kustomization, content.files ?? {});
  const held = divergences.length > 0 && contentOf(cluster.tx, storedObject(cluster.tx, source));
  if (!held || jsonEqual(held.files, content.files)) return divergences;
  return itself(source, 'still holds an artifact that differs from what its remote and spec give now.');
}

function divergencesFrom(cluster: ClusterView, kustomization: KubeObject, files: Files): Divergence[] {
  const key = keyOf(kustomization);
  const sources = variableKeysOf(kustomization).flatMap((source) => storedObject(cluster.tx, source) ?? []);
  const overlay = buildOverlay(kustomization, files);
  const build =
    'failure' in overlay ? overlay : postBuild(kustomization, overlay.manifests, sources, 'none', ANY_RELEASE);
  if ('failure' in build) return itself(key, `has a source that does not build: ${build.failure.message}.`);
  const inCluster = (manifests: Manifests) => manifests.map((written) => placed(cluster, written, 'default'));
  const [wanted, earlier] = [inCluster(build.manifests), inCluster(intentsOf(cluster.tx, key))];
  return divergencesAmong(wanted, earlier, `the source of ${displayKey(key)}`, (object, manifest, older) =>
    manifest
      ? mismatch(cluster, kustomization, manifest, older)
      : leftover(storedObject(cluster.tx, object), kustomization),
  );
}

function isLeftAlone(object: KubeObject | null): boolean {
  return object !== null && (isMarked(object, 'reconcile', 'disabled') || isMarked(object, 'ssa', 'ignore'));
}

function mismatch(
  cluster: ClusterView,
  kustomization: KubeObject,
  manifest: KubeObject,
  earlier: Manifests,
): Difference | undefined {
  const key = keyOf(manifest);
  const live = storedObject(cluster.tx, key);
  if (isLeftAlone(manifest) || isLeftAlone(live)) return undefined;
  if (!live) return { text: 'it is in the source but not in the cluster.' };
  if (isMarked(manifest, 'ssa', 'ifnotpresent') || live.spec?.suspend === true) return undefined;
  const ignored = ignoredPaths(manifest, kustomization);
  const { apiVersion } = cluster.world.installedCrd(parseKey(key).groupKind) ? live : manifest;
  const type = typeOf(cluster, key, apiVersion);
  return differenceOf({
    live: readStored(type, live),
    manifest: asKept(cluster, manifest),
    earlier,
    type,
    ignored,
    undoes: 'additions',
  });
}

function leftover(live: KubeObject | null, kustomization: KubeObject): Difference | undefined {
  if (!live || !specOf(kustomization).prune || !isOwnedBy(live, kustomization)) return undefined;
  if (live.metadata.deletionTimestamp || isLeftAlone(live) || isMarked(live, 'prune', 'disabled')) return undefined;
  const listed = inventoryOf(kustomization).some((entry) => keyOfEntry(entry) === keyOf(live));
  const why = listed ? '' : ' It is no longer in the inventory, so no later reconcile will prune it.';
  return { text: `it was removed from the source but is still in the cluster.${why}` };
}
