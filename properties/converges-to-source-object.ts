import { isMarked } from '../model/flux/kustomize/keys.js';
import { withStringDataAsData } from '../model/flux/kustomize/normalize.js';
import type { KubeObject, ManagedFieldsEntry } from '../model/kubernetes/object.js';
import type { ResourceType } from '../model/kubernetes/resource-type.js';
import { withDefaults } from '../model/kubernetes/with-defaults.js';
import { isJsonObject } from '../src/engine/json.js';
import {
  at,
  holdersOf,
  indexed,
  leavesOf,
  outermostAbsent,
  type Path,
  pathsHeldBy,
  sameAt,
  showPath,
} from './converges-to-source-fields.js';
import type { Difference } from './divergence.js';

export interface Comparison {
  readonly live: KubeObject;
  readonly manifest: KubeObject;
  /** Every manifest that the source has had for the object. */
  readonly earlier: readonly KubeObject[];
  readonly type: ResourceType;
  /** Paths at which the user tolerates drift. */
  readonly ignored: readonly (readonly string[])[];
  /** What the controller promises to undo besides removed fields: changed values, or kubectl's additions too. */
  readonly undoes: 'nothing' | 'changes' | 'additions';
}

const APPLIERS = ['kustomize-controller', 'helm-controller'];
/** Keys that tools write on any object for their own ends. */
const BOOKKEEPING =
  /^(kubectl\.kubernetes\.io\/last-applied|reconcile\.fluxcd\.io\/\w+At$|kustomize\.toolkit\.fluxcd\.io\/name)/;

/** How the object differs from its source, in a sentence that follows the object's name. */
export function differenceOf({ live, manifest, earlier, type, ignored, undoes }: Comparison): Difference | undefined {
  const written = withStringDataAsData(manifest);
  const wanted = withDefaults(written, type);
  const counts = (path: Path): boolean => isContent(path) && !ignored.some((prefix) => startsWith(path, prefix));
  const outdated = leavesOf(written).find((path) => counts(path) && !sameAt(live, wanted, path));
  if (outdated && undoes !== 'nothing')
    return {
      text: `${showPath(outdated)} does not have the value that the source gives it. ${heldBy(live, outdated)}`,
    };

  const merges = [manifest, live].some((object) => isMarked(object, 'ssa', 'merge'));
  const isExcused = (entry: ManagedFieldsEntry): boolean =>
    entry.subresource === 'scale' || (merges && isKubectl(entry));
  const lingers = (path: Path): boolean =>
    counts(path) && at(written, path) === undefined && at(live, path) !== undefined && !isDefault(live, wanted, path);
  const removed = earlier
    .flatMap((old) => leavesOf(withStringDataAsData(old)))
    .filter((path) => lingers(path) && !holdersOf(live, path).some(isExcused));
  const added = (merges || undoes !== 'additions' ? [] : (live.metadata.managedFields ?? []))
    .filter((entry) => isKubectl(entry) && !entry.subresource)
    .flatMap(pathsHeldBy)
    .filter((path) => lingers(path) && !isContainer(live, wanted, path) && holdersOf(live, path).every(isKubectl));
  const [first] = [...removed, ...added];
  if (!first) return undefined;
  const how =
    removed.length > 0
      ? `was removed from the source but is still set. ${whyItStays(live, first)}`
      : `is not in the source but stays set. ${heldBy(live, first)}`;
  const extra = [...removed, ...added].map((path) => indexed(live, outermostAbsent(wanted, path)));
  const extraFields = [...new Map(extra.map((path) => [JSON.stringify(path), path])).values()];
  return { text: `${showPath(outermostAbsent(wanted, first))} ${how}`, extraFields };
}

function isContent([top, field, key]: Path): boolean {
  if (top === 'metadata') return (field === 'labels' || field === 'annotations') && !BOOKKEEPING.test(String(key));
  return top !== 'apiVersion' && top !== 'status' && top !== 'sops';
}

/** An index in a pointer stands for any item. */
function startsWith(path: Path, prefix: readonly string[]): boolean {
  return prefix.every((name, index) => path[index] === name || typeof path[index] === 'object');
}

const isKubectl = ({ manager = '' }: ManagedFieldsEntry): boolean => manager.startsWith('kubectl');

function isDefault(live: KubeObject, wanted: KubeObject, path: Path): boolean {
  return at(wanted, path) !== undefined && sameAt(live, wanted, path);
}

/** An entry can hold a map itself, which says nothing of what is in it. */
function isContainer(live: KubeObject, wanted: KubeObject, path: Path): boolean {
  const value = at(live, path);
  return (
    isJsonObject(value) && (at(wanted, path) !== undefined || leavesOf(value).length === 0 || path[0] === 'metadata')
  );
}

function heldBy(live: KubeObject, path: Path): string {
  const holders = holdersOf(live, path).map(({ manager, operation }) => `"${manager}" (${operation})`);
  return holders.length > 0
    ? `It is held by the field manager ${holders.join(' and ')}.`
    : 'No field manager holds it.';
}

function whyItStays(live: KubeObject, path: Path): string {
  const holders = holdersOf(live, path);
  if (holders.length === 0) return 'No field manager holds it, and an apply removes only what its own manager held.';
  const others = holders.filter(({ manager, operation }) => !APPLIERS.includes(manager ?? '') || operation !== 'Apply');
  if (others.length === 0) return 'The controller holds it, but sees no drift and so applies nothing.';
  const shared = { ...live, metadata: { ...live.metadata, managedFields: others } };
  return `${heldBy(shared, path).slice(0, -1)}, so an apply without it removes nothing.`;
}
