// kustomize passes over a patch or an image that matches nothing in silence, so what the change meant never lands.
import { displayKey, keyOf } from '../../../model/kubernetes/object.js';
import type { EvidentFault } from '../../../model/world/repository.js';
import { type Json, valueAt } from '../../engine/json.js';
import { listAt } from '../read/fields.js';
import { documentsOrNone, isYamlFile } from '../read/manifests.js';
import type { TreeFile } from '../read/tree.js';
import type { Difference } from './difference.js';
import { isOverlay } from './listings.js';

/** Others are patterns, or hold a variable. */
const LITERAL = /^[\w./:-]+$/;

interface Entry {
  readonly what: string;
  readonly name: string;
  /** What the build shows if it matched. */
  readonly trace: string;
}

function entriesIn(overlay: Json | undefined): Entry[] {
  const images = listAt(overlay, 'images').map((image) => {
    const name = String(valueAt(image, 'name') ?? '');
    return { what: 'image', name, trace: String(valueAt(image, 'newName') ?? name), text: JSON.stringify(image) };
  });
  const patches = listAt(overlay, 'patches').map((patch) => {
    const name = String(valueAt(patch, 'target', 'name') ?? '');
    return { what: 'patch target', name, trace: name, text: JSON.stringify(patch) };
  });
  // A patch that deletes or renames its target leaves no trace of it.
  return [...images, ...patches].filter(
    ({ name, text }) => LITERAL.test(name) && !/delete|\/metadata\/name"?\b/.test(text),
  );
}

const overlayIn = (file: TreeFile | undefined): Json | undefined => file && documentsOrNone(file)[0]?.value;
const wordsOf = (text: string): string[] => text.split(/[^\w./-]+/);
const hasWord = (text: string, word: string): boolean =>
  text.includes(word) && ` ${wordsOf(text).join(' ')} `.includes(` ${wordsOf(word).join(' ')} `);

/**
 * The new or changed entries of overlays that match nothing. An overlay can serve other clusters too, so an entry
 * counts only if no other file of the repository has its name.
 */
export function newlyUnmatched({ head, files }: Difference): EvidentFault[] {
  return [...files.added, ...files.modified].filter(isOverlay).flatMap((path) => {
    const file = files.after.files.get(path) as TreeFile;
    const readers = head.walk.builds.flatMap(({ kustomization, outcome }) =>
      outcome.type === 'built' && outcome.files?.includes(file.origin) ? [{ kustomization, outcome }] : [],
    );
    const [reader] = readers;
    if (!reader || readers.some(({ outcome }) => outcome.gaps.length > 0)) return [];
    const old = new Set(entriesIn(overlayIn(files.before.files.get(path))).map((entry) => JSON.stringify(entry)));
    const fresh = entriesIn(overlayIn(file)).filter((entry) => !old.has(JSON.stringify(entry)));
    const objects = readers.flatMap(({ outcome }) => outcome.objects.map(({ manifest }) => manifest));
    const isMatched = ({ what, name, trace }: Entry): boolean =>
      objects.some((one) =>
        what === 'image' ? hasWord(JSON.stringify(one), trace) : one.metadata.name.includes(name),
      ) ||
      [...files.after.files].some(
        ([at, other]) => at !== path && isYamlFile(at) && hasWord(other.read().toString(), name),
      );
    const lines = file.read().toString().split('\n');
    return fresh
      .filter((entry) => !isMatched(entry))
      .map(({ what, name }) => ({
        property: 'converges-to-source',
        object: displayKey(keyOf(reader.kustomization.manifest)),
        explanation: `The ${what} ${name} in ${file.origin} matches nothing, so kustomize leaves the objects as they were. Correct its name, or remove the entry.`,
        location: {
          file: file.origin,
          line:
            Math.max(
              0,
              lines.findIndex((line) => hasWord(line, name)),
            ) + 1,
        },
      }));
  });
}
