// What a scenario's files need of kustomize. Source: fluxcd/pkg kustomize/v1.35.1 kustomize/kustomize_generator.go;
// kustomize api/v0.21.1 internal/target/kusttarget.go.
import { type Json, type JsonObject, valueAt } from '../../../src/engine/json.js';
import type { KubeObject } from '../../kubernetes/object.js';
import { asList, isEmpty, withFields, withPath } from '../../kubernetes/plain-data.js';
import type { Files } from '../../remotes/content.js';
import type { Manifests } from '../../world/action.js';
import { kustomize } from '../common/messages.js';
import { FORMER_NAMESPACES, OverlayError, refuse, withImages, withPatch } from '../common/transformers.js';
import { cleanPath, isUnder } from '../source/tree.js';
import { inNamespace, withoutDuplicates } from './namespace.js';
import { isOverlay, isRemote, knownFieldsOf, unknownFieldOf } from './overlay-fields.js';

const OVERLAY_FILES = ['kustomization.yaml', 'kustomization.yml', 'Kustomization'];

/** A folder that is being built, with those that led to it. */
type Place = { readonly files: Files; readonly folder: string; readonly outer: readonly string[] };

const joined = (folder: string, path: string): string => cleanPath(`${folder}/${path}`);
const textsOf = (list: Json | undefined): string[] => asList(list).map(String);

export function hasFolder(files: Files, folder: string): boolean {
  return folder === '' || Object.keys(files).some((path) => path.startsWith(`${folder}/`));
}

function within<Value>(wrap: (error: string) => string, run: () => Value): Value {
  try {
    return run();
  } catch (error) {
    if (error instanceof OverlayError) refuse(wrap(error.message));
    throw error;
  }
}

/** A folder's kustomization.yaml, if it has one. */
export function overlayIn(files: Files, folder: string): JsonObject | undefined {
  const found = OVERLAY_FILES.map((name) => files[joined(folder, name)]).filter((content) => content !== undefined);
  if (found.length > 1) refuse(kustomize.severalOverlays({ path: folder }));
  return found[0] && (found[0].find(isOverlay) ?? {});
}

/** What Flux lists for a folder without a kustomization.yaml: YAML files, and the folders that have one. */
function scan(files: Files, folder: string): string[] {
  const prefix = folder && `${folder}/`;
  const below = Object.keys(files).filter((path) => path.startsWith(prefix));
  const children = new Set(below.map((path) => joined(folder, path.slice(prefix.length).split('/')[0] ?? '')));
  return [...children].sort().flatMap((child) => {
    if (files[child]) return /\.ya?ml$/.test(child) ? [child] : [];
    return OVERLAY_FILES.some((name) => files[joined(child, name)]) ? [child] : scan(files, child);
  });
}

/** The overlay that the controller writes: the folder's own without its unknown fields, or a list of its files. */
export function generatedOverlay(files: Files, folder: string, spec: JsonObject): JsonObject {
  const resources = () => scan(files, folder).map((path) => `./${path.slice(folder ? folder.length + 1 : 0)}`);
  const own = knownFieldsOf(overlayIn(files, folder) ?? { resources: resources() });
  const isThere = (component: string): boolean => hasFolder(files, joined(folder, component));
  const added = textsOf(spec.components).filter((one) => spec.ignoreMissingComponents !== true || isThere(one));
  const isReplaced = (image: Json): boolean =>
    asList(spec.images).some((other) => valueAt(other, 'name') === valueAt(image, 'name'));
  return {
    ...own,
    namespace: spec.targetNamespace || own.namespace,
    components: [...asList(own.components), ...added],
    patches: [...asList(own.patches), ...asList(spec.patches)],
    images: [...asList(own.images).filter((image) => !isReplaced(image)), ...asList(spec.images)],
  };
}

/** What kustomize makes of an overlay in a folder. @throws OverlayError */
export function buildFolder(files: Files, folder: string, overlay: JsonObject): Manifests {
  return build({ files, folder, outer: [] }, overlay, []).map((manifest) => {
    const { annotations } = manifest.metadata;
    if (annotations?.[FORMER_NAMESPACES] === undefined) return manifest;
    const rest = withFields(annotations, { [FORMER_NAMESPACES]: undefined });
    return withPath(manifest, ['metadata', 'annotations'], isEmpty(rest) ? undefined : rest);
  });
}

/** A component starts from the manifests that its user has gathered, and any other overlay from none. */
function build(place: Place, overlay: JsonObject, start: Manifests): Manifests {
  const gather = (what: string, paths: readonly string[], before: Manifests, add: typeof withResource): Manifests =>
    within(
      (error) => kustomize.accumulating({ what, error }),
      () => paths.filter((path) => !isRemote(path)).reduce((manifests, path) => add(place, manifests, path), before),
    );
  const listed = gather('resources', [...textsOf(overlay.resources), ...textsOf(overlay.bases)], start, withResource);
  const gathered = gather('components', textsOf(overlay.components), listed, withComponent);
  const merges = textsOf(overlay.patchesStrategicMerge).map((text) =>
    /[\n{]/.test(text) ? { patch: text } : { path: text },
  );
  const patched = [...merges, ...asList(overlay.patches)].reduce<Manifests>(
    (manifests, entry) => withPatch(manifests, patchOf(place, entry), valueAt(entry, 'target')),
    gathered,
  );
  const { namespace } = overlay;
  const moved = typeof namespace === 'string' && namespace ? inNamespace(patched.map(remembering), namespace) : patched;
  return withImages(moved, overlay.images);
}

function remembering(manifest: KubeObject): KubeObject {
  const { namespace, annotations } = manifest.metadata;
  const former = [annotations?.[FORMER_NAMESPACES], namespace || 'default'].filter(Boolean).join();
  return withPath(manifest, ['metadata', 'annotations'], { ...annotations, [FORMER_NAMESPACES]: former });
}

function patchOf({ files, folder }: Place, entry: Json): string | Manifests {
  const resource = valueAt(entry, 'path');
  if (typeof resource !== 'string') return String(valueAt(entry, 'patch') ?? '');
  const path = joined(folder, resource);
  return files[path] ?? refuse(kustomize.noPatchFile({ resource, path }));
}

const itemsOf = (manifest: KubeObject): Manifests =>
  manifest.kind.endsWith('List') && manifest.items !== undefined
    ? (asList(manifest.items) as Manifests).flatMap(itemsOf)
    : [manifest];

/** kustomize tries a resource as a file and then as a folder, and reports both failures. */
function withResource(place: Place, before: Manifests, resource: string): Manifests {
  const { files } = place;
  const path = joined(place.folder, resource);
  const content = files[path]?.flatMap(itemsOf);
  const both = (first: string, error: string): string => kustomize.accumulationFailed({ first, error });
  if (content) {
    const notAFolder = (first: string): string => both(first, kustomize.isFile({ path }));
    // The reader of scenarios gives this name to a kustomization.yaml that has none.
    if (content.some((one) => !one.metadata?.name || (isOverlay(one) && one.metadata.name === 'kustomization'))) {
      refuse(notAFolder(kustomize.nameless({ resource })));
    }
    const wrap = (error: string): string => notAFolder(kustomize.mergingFailed({ resource, error }));
    return within(wrap, () => withoutDuplicates([...before, ...content]));
  }
  const first = (hasFolder(files, path) ? kustomize.isFolder : kustomize.notThere)({ resource, path });
  return within(
    (error) => both(first, error),
    () => {
      const inner = buildInner(place, path, undefined);
      return within(
        (error) => kustomize.recursedMerging({ path, error }),
        () => withoutDuplicates([...before, ...inner]),
      );
    },
  );
}

const withComponent = (place: Place, before: Manifests, component: string): Manifests =>
  buildInner(place, joined(place.folder, component), before);

/** `gathered` is given for a component. */
function buildInner({ files, folder, outer }: Place, path: string, gathered: Manifests | undefined): Manifests {
  if (!hasFolder(files, path)) refuse((files[path] ? kustomize.isFile : kustomize.noFolder)({ path }));
  const visited = [folder, ...outer].find((one) => isUnder(one, path));
  if (visited !== undefined) refuse(kustomize.cycle({ path, visited }));
  const overlay = within(
    (error) => kustomize.noTarget({ path, error }),
    () => {
      const found = overlayIn(files, path) ?? refuse(kustomize.noOverlay({ path }));
      const field = unknownFieldOf(found);
      return field === undefined ? knownFieldsOf(found) : refuse(kustomize.unknownField({ field }));
    },
  );
  const kind = String(overlay.kind ?? 'Kustomization');
  if (gathered && kind !== 'Component') refuse(kustomize.notAComponent({ path, kind }));
  if (!gathered && kind === 'Component') refuse(kustomize.isComponent({ path }));
  return within(
    (error) => kustomize.recursing({ path, error }),
    () => build({ files, folder: path, outer: [folder, ...outer] }, overlay, gathered ?? []),
  );
}
