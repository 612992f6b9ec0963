// The little of kustomize that plain folders need. Source: fluxcd/pkg kustomize/kustomize_generator.go.
import { isJsonObject, type Json, type JsonObject } from '../../../src/engine/json.js';
import { groupKindOf, type KubeObject, keyOf } from '../../kubernetes/object.js';
import { isClusterScopedBuiltin } from '../../kubernetes/type-lookup.js';
import type { Files } from '../../remotes/content.js';
import { cleanPath } from '../source/tree.js';

export class OverlayError extends Error {}

const OVERLAY_FILES = ['kustomization.yaml', 'kustomization.yml', 'Kustomization'];

const joined = (folder: string, path: string): string => cleanPath(`${folder}/${path}`);

function isOverlay(manifest: KubeObject): boolean {
  return String(manifest.apiVersion).startsWith('kustomize.config.k8s.io/');
}

export function hasFolder(files: Files, folder: string): boolean {
  return folder === '' || Object.keys(files).some((path) => path.startsWith(`${folder}/`));
}

/** What a folder's kustomization.yaml lists or, without one, every manifest below it. */
export function manifestsInFolder(files: Files, folder: string, visiting: readonly string[] = []): KubeObject[] {
  if (visiting.includes(folder)) throw new OverlayError(`cycle detected: '${folder}' includes itself`);
  const overlay = overlayOf(files, folder);
  const inner = [...visiting, folder];
  if (!overlay) return withoutDuplicates(scan(files, folder, inner));
  const listed = Array.isArray(overlay.resources) ? overlay.resources.map(String) : [];
  const manifests = withoutDuplicates(listed.flatMap((resource) => load(files, folder, resource, inner)));
  return typeof overlay.namespace === 'string' ? inNamespace(manifests, overlay.namespace) : manifests;
}

function overlayOf(files: Files, folder: string): JsonObject | undefined {
  const content = OVERLAY_FILES.map((name) => files[joined(folder, name)]).find(Boolean);
  return content && (content.find(isOverlay) ?? {});
}

function scan(files: Files, folder: string, visiting: readonly string[]): KubeObject[] {
  const prefix = folder && `${folder}/`;
  const below = Object.keys(files).filter((path) => path.startsWith(prefix));
  const children = new Set(below.map((path) => joined(folder, path.slice(prefix.length).split('/')[0] ?? '')));
  return [...children].sort().flatMap((child) => {
    const content = files[child];
    if (!content) return manifestsInFolder(files, child, visiting);
    return /\.ya?ml$/.test(child) ? content : [];
  });
}

function load(files: Files, folder: string, resource: string, visiting: readonly string[]): readonly KubeObject[] {
  const path = joined(folder, resource);
  const content = files[path];
  if (content) return content;
  if (overlayOf(files, path)) return manifestsInFolder(files, path, visiting);
  const cause = hasFolder(files, path)
    ? `unable to find one of 'kustomization.yaml', 'kustomization.yml' or 'Kustomization' in directory '${path}'`
    : `open ${path}: no such file or directory`;
  throw new OverlayError(`accumulation err='accumulating resources from '${resource}': ${cause}'`);
}

function withoutDuplicates(manifests: KubeObject[]): KubeObject[] {
  const seen = new Set<string>();
  for (const manifest of manifests) {
    const key = keyOf(manifest);
    if (seen.has(key)) throw new OverlayError(`may not add resource with an already registered id: ${key}`);
    seen.add(key);
  }
  return manifests;
}

/** kustomize's namespace transformer, which also renames a Namespace and follows the accounts that it moves. */
export function inNamespace(manifests: readonly KubeObject[], namespace: string): KubeObject[] {
  const accounts = manifests.filter(({ kind }) => kind === 'ServiceAccount').map(({ metadata }) => metadata.name);
  const moved = (subject: Json): Json =>
    isJsonObject(subject) && subject.kind === 'ServiceAccount' && ['default', ...accounts].includes(`${subject.name}`)
      ? { ...subject, namespace }
      : subject;
  return withoutDuplicates(
    manifests.map((manifest) => {
      const { subjects } = manifest;
      // kustomize knows the scope of built-in kinds only, and gives every other object the namespace.
      const placement = isClusterScopedBuiltin(groupKindOf(manifest)) ? {} : { namespace };
      return {
        ...manifest,
        ...(subjects !== undefined && { subjects: Array.isArray(subjects) ? subjects.map(moved) : subjects }),
        metadata: { ...manifest.metadata, ...placement, ...(manifest.kind === 'Namespace' && { name: namespace }) },
      };
    }),
  );
}

const OVERLAY_FIELDS = [
  'patches',
  'patchesStrategicMerge',
  'patchesJson6902',
  'images',
  'components',
  'namePrefix',
  'nameSuffix',
];
const READ_FROM_OVERLAYS = ['apiVersion', 'kind', 'metadata', 'resources', 'namespace'];

const isSet = (value: Json | undefined): boolean => (Array.isArray(value) ? value.length > 0 : Boolean(value));

/** A sentence for each field that only the real kustomize can apply. A scenario's files are built without it. */
export function unbuiltFields(kustomization: KubeObject): string[] {
  return OVERLAY_FIELDS.filter((field) => isSet(kustomization.spec?.[field])).map(
    (field) => `spec.${field} is not modelled in a scenario, so the manifests are applied without it.`,
  );
}

export function unreadOverlayFields(manifest: KubeObject): string[] {
  const fields = isOverlay(manifest)
    ? Object.keys(manifest).filter((field) => !READ_FROM_OVERLAYS.includes(field))
    : [];
  return fields.map((field) => `kustomization.yaml: ${field} is not modelled in a scenario, and is ignored.`);
}
