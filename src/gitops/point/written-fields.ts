import { textAt } from '../../../model/flux/kinds/references.js';
import { compilePattern } from '../../../model/remotes/go-regexp.js';
import type { Json } from '../../engine/json.js';
import type { Overlays, Patch } from './overlays.js';
import { childrenOf, itemsAt, type Spot, spotAt } from './spots.js';

/** A place that sets a field of an object. In its path, an item of a list is `=NAME` if it has a name. */
export interface WrittenField {
  readonly path: readonly string[];
  readonly spot: Spot;
  readonly parent?: Json;
}

/** Every place that sets a field of the object in this manifest. Those that have the last word come first. */
export function writtenFields(manifest: Spot, overlays: Overlays, builtName: string): WrittenField[] {
  const layers = overlays.actingOn(manifest.file).flatMap((overlay) => [
    ...overlays
      .patchesOf(overlay)
      .filter((patch) => isFor(patch, manifest, builtName))
      .map(({ body }) => patchedFields(body, manifest)),
    transformedFields(overlay),
  ]);
  return [fieldsIn(manifest, []), ...layers].reverse().flat();
}

/** The path with names in place of the indexes that the manifest has names for. */
export function namedPath(manifest: Spot, path: readonly string[]): string[] {
  let at: Spot | undefined = manifest;
  return path.map((key) => {
    const parent: Spot | undefined = at;
    const [own = key, child] =
      childrenOf(parent).find((entry) => [entry[0], segmentOf(parent, ...entry)].includes(key)) ?? [];
    at = child;
    return child ? segmentOf(parent, own, child) : key;
  });
}

function segmentOf(parent: Spot | undefined, key: string, child: Spot): string {
  const name = Array.isArray(parent?.value) && textAt(child.value, 'name');
  return name ? `=${name}` : key;
}

function fieldsIn(spot: Spot, path: readonly string[], parent?: Json): WrittenField[] {
  const inner = childrenOf(spot).flatMap(([key, child]) =>
    fieldsIn(child, [...path, segmentOf(spot, key, child)], spot.value),
  );
  return [{ path, spot, parent }, ...inner];
}

function patchedFields(body: Spot, manifest: Spot): WrittenField[] {
  // A merge patch repeats these only to find its object.
  const identifies = /^(apiVersion|kind|metadata\.name(space)?)$/;
  if (!Array.isArray(body.value)) return fieldsIn(body, []).filter(({ path }) => !identifies.test(path.join('.')));
  return itemsAt(body)
    .reverse()
    .flatMap((operation) => {
      const path = (textAt(operation.value, 'path') ?? '').split('/').slice(1);
      const keys = path.map((key) => key.replaceAll('~1', '/').replaceAll('~0', '~'));
      return fieldsIn(spotAt(operation, 'value') ?? operation, namedPath(manifest, keys));
    });
}

function transformedFields(overlay: Spot): WrittenField[] {
  const namespace = spotAt(overlay, 'namespace') ?? spotAt(overlay, 'targetNamespace');
  const selecting = itemsAt(overlay, 'labels').find((labels) => spotAt(labels, 'includeSelectors')?.value === true);
  const selector = spotAt(overlay, 'commonLabels') ?? selecting;
  return [
    ...(namespace ? [{ path: ['metadata', 'namespace'], spot: namespace }] : []),
    ...(selector ? [{ path: ['spec', 'selector'], spot: selector }] : []),
  ];
}

/** By kind and name. A selector of labels is taken to match. */
function isFor({ body, target }: Patch, manifest: Spot, builtName: string): boolean {
  const names = [builtName, textAt(manifest.value, 'metadata', 'name') ?? ''];
  const kind = textAt(manifest.value, 'kind') ?? '';
  if (!target)
    return textAt(body.value, 'kind') === kind && names.includes(textAt(body.value, 'metadata', 'name') ?? '');
  return matches(textAt(target.value, 'kind'), [kind]) && matches(textAt(target.value, 'name'), names);
}

function matches(pattern: string | undefined, texts: readonly string[]): boolean {
  const compiled = compilePattern(pattern ?? '.*');
  return !('error' in compiled) && texts.some((text) => compiled.matches(text));
}
