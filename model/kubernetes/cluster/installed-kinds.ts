// The kinds that come with Flux: which definition holds for each at a moment, and how a request is read under it.

import { memoize, memoizeByValue } from '../../../src/engine/collections.js';
import { readCell } from '../../runtime/cell.js';
import type { ClusterView, World } from '../../runtime/definition.js';
import { servedVersion, storageVersion } from '../crd-versions.js';
import { type GroupKind, groupKindOf, type KubeObject, kindDefinedBy, parseApiVersion } from '../object.js';
import { pinnedCrd } from '../pinned-crd.js';
import { pruneUnknown } from '../schema/structural.js';
import { strictDecodingError } from '../server/request-body.js';
import { resourceTypeOf } from '../type-lookup.js';
import { storedObject } from './stored-object.js';

export const RELEASE = 'release installed';
/** The release that the manifests were written for, once an upgrade has brought them along. */
export const CONVERTED_FROM = 'release converted';

const releaseOf = ({ tx, world }: ClusterView): string => readCell<string>(tx, RELEASE) ?? world.scenario.flux;
const schemasOf = ({ models }: World) => models.find(({ schemas }) => schemas)?.schemas;

const crdsByRelease = memoize((world: World) =>
  memoizeByValue((flux: string) =>
    memoizeByValue((kind: GroupKind) => schemasOf(world)?.definition(kind, flux, world.scenario)),
  ),
);

/** The CRD with all its versions, as a release installs it. */
const releasedCrd = (world: World, kind: GroupKind, flux: string): KubeObject | undefined =>
  crdsByRelease(world)(flux)(kind);

/** Such a CRD is an object in the store only if the scenario deals with it, as that would slow down every search. */
export function currentCrd(cluster: ClusterView, kind: GroupKind): KubeObject | undefined {
  const key = cluster.world.awaitedCrd(kind);
  return key ? (storedObject(cluster.tx, key) ?? undefined) : releasedCrd(cluster.world, kind, releaseOf(cluster));
}

/** The CRDs that the release in use has installed, and that the store does not hold. */
export function installedCrds(cluster: ClusterView): KubeObject[] {
  const { models, awaitedCrd } = cluster.world;
  const flux = releaseOf(cluster);
  return models.flatMap((model) => model.crds?.(flux) ?? []).filter((crd) => !awaitedCrd(kindDefinedBy(crd)));
}

/** The release's CRDs that the store is to hold. */
export const crdsToStore = (world: World, flux: string): KubeObject[] =>
  world.reconciledKinds.flatMap((kind) => (world.awaitedCrd(kind) && releasedCrd(world, kind, flux)) || []);

/** The version under which the models keep the kind. */
export const pinnedVersion = memoize((installed: KubeObject): string => String(storageVersion(installed).name));
const kindOf = memoize(kindDefinedBy);

/** The definition that a request in this API version meets. One that is not served stands for the stored one. */
export function crdAt(cluster: ClusterView, installed: KubeObject, apiVersion = ''): KubeObject {
  const crd = currentCrd(cluster, kindOf(installed));
  return crd ? pinnedCrd(crd, pinnedVersion(installed), servedVersion(crd, apiVersion)) : installed;
}

const writtenFor = ({ tx, world }: ClusterView): string | undefined =>
  world.scenario.writtenFor ?? readCell<string>(tx, CONVERTED_FROM);

/** The definition that the manifest's author had, if manifests are being converted and that served its version. */
export function authorsCrd(cluster: ClusterView, manifest: KubeObject): KubeObject | undefined {
  const flux = writtenFor(cluster);
  const crd = flux === undefined ? undefined : releasedCrd(cluster.world, groupKindOf(manifest), flux);
  return servedVersion(crd, manifest.apiVersion) && crd;
}

/** The manifest in a version that is served. It stays as it is on the release that it was written for. */
export function converted(cluster: ClusterView, manifest: KubeObject): KubeObject {
  const target = currentCrd(cluster, groupKindOf(manifest));
  if (!target || (writtenFor(cluster) === undefined && servedVersion(target, manifest.apiVersion))) return manifest;
  return schemasOf(cluster.world)?.convert(manifest, authorsCrd(cluster, manifest), target) ?? manifest;
}

/** kubectl asks the server to refuse the unknown fields that it would otherwise drop from a create, patch or update. */
export function strictRefusal(cluster: ClusterView, written: KubeObject): string | undefined {
  const installed = cluster.world.installedCrd(groupKindOf(written));
  if (!installed) return undefined;
  const manifest = converted(cluster, written);
  const { schema } = resourceTypeOf(crdAt(cluster, installed, manifest.apiVersion));
  return strictDecodingError({ kind: manifest.kind, ...parseApiVersion(manifest.apiVersion), schema }, manifest);
}

/** What the store keeps of a manifest: for these kinds, the fields that the storage version has. */
export function asKept(cluster: ClusterView, manifest: KubeObject): KubeObject {
  const installed = cluster.world.installedCrd(groupKindOf(manifest));
  if (!installed) return manifest;
  return pruneUnknown(resourceTypeOf(crdAt(cluster, installed)).schema, converted(cluster, manifest)) as KubeObject;
}
