import { parseKey } from '../../../../model/kubernetes/object.js';
import type { Provenance } from '../../../../model/world/scenario.js';
import { jsonEqual } from '../../../engine/json.js';
import { Overlays } from '../../../gitops/point/overlays.js';
import { SourceFiles, type Spot, spotAt } from '../../../gitops/point/spots.js';
import { namedPath, writtenFields } from '../../../gitops/point/written-fields.js';
import type { FieldChange } from './edit.js';

/**
 * Undefined if the object's own manifest has the last word on a field. Otherwise a patch has, and `spot` is where it gives
 * the present value. A patch replaces a list as a whole, so one that sets the list counts for all its items.
 */
export function patchOver(
  provenance: Provenance,
  top: string,
  { object, path, was }: FieldChange,
): { spot?: Spot } | undefined {
  const source = new SourceFiles(top);
  const manifestOf = (key = ''): Spot | undefined => {
    const location = provenance.objects.get(key)?.location;
    return location && source.objectAt(location);
  };
  const [manifest, by = ''] = [manifestOf(object), provenance.objects.get(object)?.by];
  if (!manifest) return undefined;
  const overlays = new Overlays(source, provenance.files.get(by) ?? [], spotAt(manifestOf(by), 'spec'));
  const all = writtenFields(manifest, overlays, parseKey(object).name);
  const patched = all.slice(
    0,
    all.findLastIndex((field) => field.spot === manifest),
  );
  const list = path.findIndex((key) => typeof key === 'number');
  const outer = namedPath(manifest, (list < 0 ? path : path.slice(0, list)).map(String));
  const within = patched.filter((field) => outer.every((key, index) => field.path[index] === key));
  const isSame = (field: (typeof all)[number]): boolean =>
    field.path.at(-1) === path.at(-1) && jsonEqual(field.spot.value, was);
  const spot = within.find((field) => field.path.length === path.length && isSame(field))?.spot;
  // The lists of a built-in kind are merged, so there a patch counts only for what it sets itself.
  const isMerged = list >= 0 && !parseKey(object).group.includes('.');
  return spot || (within.length > 0 && !isMerged) ? { spot } : undefined;
}

/** The text with another word in place of the value on the spot's line. Undefined unless that stands there once. */
export function withWord(text: string, { line, value: was }: Spot, value: string): string | undefined {
  const lines = text.split('\n');
  const words = (lines[line - 1] ?? '').split(/([\s"',[\]{}]+)/);
  if (words.filter((word) => word === was).length !== 1) return undefined;
  return lines.with(line - 1, words.map((word) => (word === was ? value : word)).join('')).join('\n');
}
