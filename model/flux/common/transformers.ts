// kustomize's `patches` and `images`. Source: kustomize api/v0.21.1 internal/builtins/PatchTransformer.go,
// filters/imagetag and internal/image/image.go.
import { isJsonObject, type Json, type JsonObject, valueAt } from '../../../src/engine/json.js';
import { groupKindOf, type KubeObject, parseApiVersion } from '../../kubernetes/object.js';
import { jsonPatch } from '../../kubernetes/patch/json-patch.js';
import { strategicPatch } from '../../kubernetes/patch/strategic-patch.js';
import { asList, asObject, isList, mapFields, mapItems, withFields, withPath } from '../../kubernetes/plain-data.js';
import { StatusError } from '../../kubernetes/status.js';
import { isClusterScopedBuiltin, typeFor } from '../../kubernetes/type-lookup.js';
import type { Manifests } from '../../world/action.js';
import { kustomizeDocuments } from './go-yaml.js';
import { kustomize } from './messages.js';
import { identityOf, idOf } from './resource-id.js';
import { isTargeted } from './targets.js';

/** kustomize refuses its input. */
export class OverlayError extends Error {}

export function refuse(message: string): never {
  throw new OverlayError(message);
}

/** During a build, kustomize keeps in this annotation the namespaces that an object had. Patches can name any. */
export const FORMER_NAMESPACES = 'internal.config.kubernetes.io/previousNamespaces';

function versionsOf(manifest: KubeObject): KubeObject[] {
  const former = manifest.metadata.annotations?.[FORMER_NAMESPACES]?.split(',') ?? [];
  return [manifest, ...former.map((namespace) => withPath(manifest, ['metadata', 'namespace'], namespace))];
}

function isSelected(target: Json, manifest: KubeObject): boolean {
  return versionsOf(manifest).some(({ apiVersion, kind, metadata }) => {
    const namespace = isClusterScopedBuiltin(groupKindOf(manifest)) ? '' : metadata.namespace || 'default';
    return isTargeted(target, { ...parseApiVersion(apiVersion), kind, namespace, name: metadata.name }, metadata);
  });
}

function applying<Value>(complaint: string, run: () => Value): Value {
  try {
    return run();
  } catch (error) {
    if (error instanceof StatusError) refuse(complaint);
    throw error;
  }
}

/** A merge changes neither the kind nor the name, and `$patch: delete` removes the object. */
function merged(manifest: KubeObject, patch: JsonObject): KubeObject[] {
  if (patch.$patch === 'delete') return [];
  const { apiVersion, kind, metadata } = manifest;
  const { schema } = typeFor(undefined, apiVersion, kind, true);
  const result = applying(kustomize.mergeFailed({ id: idOf(manifest) }), () => strategicPatch(schema, manifest, patch));
  const identity = { name: metadata.name, namespace: metadata.namespace };
  return [{ ...result, apiVersion, kind, metadata: withFields(asObject(result.metadata), identity) } as KubeObject];
}

function operatedOn(manifest: KubeObject, operation: Json): KubeObject {
  const values = { op: String(valueAt(operation, 'op')), path: String(valueAt(operation, 'path')) };
  return applying(kustomize.operationFailed(values), () => jsonPatch(manifest as Json, [operation]) as KubeObject);
}

const isManifest = (value: Json): boolean =>
  typeof valueAt(value, 'kind') === 'string' && typeof valueAt(value, 'metadata', 'name') === 'string';

function mergedByName(manifests: Manifests, patch: KubeObject): Manifests {
  const identity = identityOf({ ...patch, apiVersion: patch.apiVersion ?? '' });
  const found = manifests.filter((manifest) => versionsOf(manifest).some((one) => identityOf(one) === identity));
  const id = idOf({ ...patch, apiVersion: patch.apiVersion ?? '' });
  if (found.length !== 1) refuse(kustomize.noPatchTarget({ id, matches: found.length ? 'multiple' : 'no' }));
  return manifests.flatMap((manifest) => (manifest === found[0] ? merged(manifest, patch) : manifest));
}

/** `patch` is a text, or the documents of a file. @throws OverlayError */
export function withPatch(manifests: Manifests, patch: string | Manifests, target?: Json): Manifests {
  const documents = typeof patch === 'string' ? (kustomizeDocuments(patch) ?? ['']) : (patch as readonly Json[]);
  const [first] = documents;
  const onTargets = (change: (manifest: KubeObject) => KubeObject | KubeObject[]): Manifests =>
    manifests.flatMap((manifest) => (isSelected(target ?? {}, manifest) ? change(manifest) : manifest));
  if (isList(first)) {
    if (!target) refuse(kustomize.targetRequired({}));
    return onTargets((manifest) => first.reduce(operatedOn, manifest));
  }
  if (!documents.every(isManifest)) refuse(kustomize.patchUnreadable({}));
  if (!target) return (documents as Manifests).reduce(mergedByName, manifests);
  if (documents.length > 1) refuse(kustomize.severalPatches({}));
  return onTargets((manifest) => merged(manifest, asObject(first)));
}

/** Applies each entry `{ patch, target }` in turn. @throws OverlayError */
export const withPatches = (manifests: Manifests, patches: Json | undefined): Manifests =>
  asList(patches).reduce<Manifests>(
    (result, entry) => withPatch(result, String(valueAt(entry, 'patch') ?? ''), valueAt(entry, 'target')),
    manifests,
  );

function renamed(image: string, entry: Json): string {
  const { name: wanted, newName, newTag, digest } = asObject(entry);
  const [, name, version = ''] = /^((?:[^/]*\/)?[^:@]*)(.*)$/s.exec(image) ?? [];
  if (name !== wanted && image !== wanted) return image;
  const newVersion = `${newTag ? `:${newTag}` : ''}${digest ? `@${digest}` : ''}`;
  return `${newName || name}${newVersion || version}`;
}

/** Changes the image of each item of any list `containers` or `initContainers`, in a kind of any sort. */
export function withImages(manifests: Manifests, images: Json | undefined): Manifests {
  const changed = (container: Json): Json =>
    isJsonObject(container) && typeof container.image === 'string'
      ? withFields(container, { image: asList(images).reduce(renamed, container.image) })
      : container;
  const visit = (value: Json, key = ''): Json => {
    if (!isList(value)) return isJsonObject(value) ? mapFields(value, visit) : value;
    return mapItems(value, key === 'containers' || key === 'initContainers' ? changed : (item) => visit(item));
  };
  if (asList(images).length === 0) return manifests;
  return manifests.map((one) => (one.kind === 'CustomResourceDefinition' ? one : (visit(one as Json) as KubeObject)));
}
