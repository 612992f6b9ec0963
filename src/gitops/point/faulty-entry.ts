import { posix } from 'node:path';
import { textAt } from '../../../model/flux/kinds/references.js';
import type { Overlays } from './overlays.js';
import { childrenOf, itemsAt, type Spot, spotAt } from './spots.js';

const LISTS = ['resources', 'bases', 'components', 'crds', 'configurations', 'transformers', 'generators'];
const LISTS_WITH_PATHS = ['patches', 'patchesJson6902', 'patchesStrategicMerge', 'replacements'];
const GENERATORS = ['configMapGenerator', 'secretGenerator'];

/** The line of an overlay, or of one of its patches, that kustomize complains of. */
export function faultyEntry(complaint: string, overlays: Overlays): Spot | undefined {
  const own = overlays.all.filter((overlay) => overlay !== overlays.spec);
  const mentioned = own
    .flatMap(pathEntriesOf)
    .map((entry) => ({ entry, at: lastMention(complaint, entry) }))
    .filter(({ at }) => at >= 0)
    // kustomize names the overlays from the top down, so the last is the nearest to the fault.
    .sort((a, b) => b.at - a.at)
    .map(({ entry }) => entry);
  const [, unknown] =
    /unknown field "([^"]+)"|cannot unmarshal .*? field \w+\.(\w+)/.exec(complaint)?.filter(Boolean) ?? [];
  const [, operated] = /(?:missing (?:path|key)|testing value):? "?(\/[^\s:"]+)/.exec(complaint) ?? [];
  const patches = overlays.all.flatMap((overlay) => overlays.patchesOf(overlay));
  const isNamed = (spot: Spot, ...name: string[]): boolean =>
    complaint.includes(`/${textAt(spot.value, ...name)}.`) ||
    complaint.includes(`Name:"${textAt(spot.value, ...name)}"`);
  const named = overlays.all.filter((one) => mentioned.some((entry) => overlays.fileNamedBy(entry) === one.file));
  return (
    mentioned.find((entry) => !overlays.fileNamedBy(entry)) ??
    (unknown ? [...named, ...own].map((overlay) => keyIn(overlay, unknown)).find(Boolean) : undefined) ??
    patches
      .flatMap(({ body }) => itemsAt(body))
      .flatMap((one) => spotAt(one, 'path') ?? [])
      .find(({ value }) => value === operated) ??
    (/patch/.test(complaint)
      ? spotAt(
          patches.find(
            ({ body, target }) =>
              !target && complaint.includes(`${textAt(body.value, 'kind')}.`) && isNamed(body, 'metadata', 'name'),
          )?.body,
          'metadata',
          'name',
        )
      : undefined) ??
    (/cannot merge or replace|behavior must be/.test(complaint)
      ? own.flatMap(generatorsOf).findLast((generator) => isNamed(generator, 'name'))
      : undefined) ??
    mentioned[0] ??
    itemsAt(overlays.spec, 'components').find(({ value }) => complaint.includes(posix.basename(String(value))))
  );
}

const generatorsOf = (overlay: Spot): Spot[] => GENERATORS.flatMap((field) => itemsAt(overlay, field));

function pathEntriesOf(overlay: Spot): Spot[] {
  const entries = [
    ...LISTS.flatMap((field) => itemsAt(overlay, field)),
    ...LISTS_WITH_PATHS.flatMap((field) => itemsAt(overlay, field)).map((entry) => spotAt(entry, 'path') ?? entry),
    ...generatorsOf(overlay).flatMap((generator) => [...itemsAt(generator, 'files'), ...itemsAt(generator, 'envs')]),
  ];
  return entries.flatMap((entry) =>
    typeof entry.value === 'string' && !entry.value.includes('\n')
      ? [{ ...entry, value: entry.value.slice(entry.value.indexOf('=') + 1) }]
      : [],
  );
}

/** Where the complaint last has the entry's whole path or, with less weight, the entry as it is written. */
function lastMention(complaint: string, { file, value }: Spot): number {
  const whole = posix.join(posix.dirname(file), String(value)).replace(/\/$/, '');
  const words = [...complaint.matchAll(/[^\s'":,[\]]+/g)];
  const at = (test: (word: string) => boolean): number => words.findLast(([word]) => test(word))?.index ?? -1;
  // Reports name files from the top of the checkout, and kustomize from the root of the source.
  const wholeAt = at((word) => word === whole || (word.includes('/') && whole.endsWith(`/${word}`)));
  const writtenAt = at((word) => posix.normalize(word) === posix.normalize(String(value)));
  return wholeAt > writtenAt ? wholeAt : writtenAt + (wholeAt >= 0 ? 0.5 : 0);
}

function keyIn(spot: Spot, key: string): Spot | undefined {
  return (
    spotAt(spot, key) ??
    childrenOf(spot)
      .map(([, child]) => keyIn(child, key))
      .find(Boolean)
  );
}
