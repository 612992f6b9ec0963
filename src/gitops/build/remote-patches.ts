import { createHash } from 'node:crypto';
import type { KubeObject } from '../../../model/kubernetes/object.js';
import { isJsonObject, type Json, type JsonObject } from '../../engine/json.js';
import { manifestsOf, objectsIn } from '../read/manifests.js';
import { type TreeFile, textFile } from '../read/tree.js';

/** A generator may make these, so that no file shows them. */
const GENERATED_KINDS = ['ConfigMap', 'Secret'];

/**
 * kustomize fails on a merge patch whose object is missing, and a remote base that is left out may have had it. This
 * gives the overlay without the patches that fit none of the `local` objects, and a reason for each. The reason has a
 * digest, so that an edit to such a patch shows.
 */
export function withoutRemotePatches(
  overlay: JsonObject,
  origin: string,
  local: readonly KubeObject[],
  fileAt: (path: string) => TreeFile | undefined,
): { overlay: JsonObject; gaps: string[] } {
  const gaps: string[] = [];
  const isLocal = ({ kind, metadata }: KubeObject): boolean =>
    GENERATED_KINDS.includes(kind) ||
    local.some((one) => one.kind === kind && metadata.name.includes(one.metadata.name));
  const stays = (entry: Json): boolean => {
    const written = isJsonObject(entry) ? !entry.target && (entry.path ?? entry.patch) : entry;
    if (typeof written !== 'string') return true;
    const file = fileAt(written) ?? textFile(origin, written);
    const patched = manifestsOf(objectsIn(file));
    if (patched.length === 0 || patched.some(isLocal)) return true;
    const digest = createHash('sha256').update(file.read()).digest('hex').slice(0, 7);
    gaps.push(`a patch in ${file.origin} (${digest}) fits no object that can be seen, and is left out`);
    return false;
  };
  const lists = ['patches', 'patchesStrategicMerge'].flatMap((field) => {
    const entries = overlay[field];
    return Array.isArray(entries) ? [[field, entries.filter(stays)] as const] : [];
  });
  return { overlay: { ...overlay, ...Object.fromEntries(lists) }, gaps };
}
