import { displayKey, keyOf, type ObjectKey, parseKey } from '../../../model/kubernetes/object.js';
import { MINUTE } from '../../engine/duration.js';
import { valueAt } from '../../engine/json.js';
import type { LogLine } from '../facts.js';
import { apiVersionOf } from '../kinds.js';
import { observation } from '../observations.js';
import { type Dossier, type Picture, unscoped } from '../picture.js';
import { objectsNamedIn } from '../rebuild/clues.js';
import { type Draft, draftAround, withManifest } from '../rebuild/draft.js';
import { definitionOf, manifestOf } from '../rebuild/manifests.js';
import type { Logged } from '../run.js';
import type { Suspect } from './suspect.js';

/** Work that is done once in a healthy cluster. */
interface Chore {
  /** Its log line, with the first object that it concerns. */
  readonly line: RegExp;
  symptom(object: string): string;
  /** The flag without which the line is not logged. */
  readonly flag?: readonly [controller: string, flag: string];
}

const CHORES: readonly Chore[] = [
  {
    line: /^garbage collection completed: (\S{1,400}) deleted/,
    symptom: (object) => `deletes ${object} again and again`,
  },
  {
    line: /^diff in cluster resources compared to release:\s{1,4}(\S{1,400}) /,
    symptom: (object) => `finds again and again that ${object} has drifted`,
    flag: ['helm-controller', '--feature-gates=DetectDrift=true'],
  },
];

/** Twice may be a commit and its revert. */
const TOO_OFTEN = 3;

/** An object that does the same work again and again is Ready all the while. */
export function repeatedWork(picture: Picture): Suspect[] {
  return [...picture.dossiers.values()].flatMap((dossier) =>
    CHORES.flatMap((chore) => repeating(picture, dossier, chore)),
  );
}

function repeating(picture: Picture, { key, logs }: Dossier, chore: Chore): Suspect[] {
  const byObject = new Map<string, Map<number | undefined, LogLine>>();
  for (const line of logs) {
    const object = chore.line.exec(line.message)?.[1];
    // By time, as a log and an event can both tell of it.
    const minute = line.time === undefined ? undefined : Math.round(line.time / MINUTE);
    if (object) byObject.set(object, (byObject.get(object) ?? new Map()).set(minute, line));
  }
  const [object, lines] = [...byObject].find(([, { size }]) => size >= TOO_OFTEN) ?? [];
  const member = object && keyShownAs(picture, object);
  if (!lines || !member) return [];
  const quotes = [...lines.values()].slice(-TOO_OFTEN).map(({ quote }) => quote);
  const isSame = (line: Logged): boolean =>
    line.object === key && chore.line.exec(line.message)?.[1] === displayKey(member);
  const recurs = observation(quotes, (_, run) => run.logs.filter(isSame).length >= TOO_OFTEN);
  return [
    {
      key,
      symptom: chore.symptom(object),
      victims: [member],
      observations: [recurs],
      draft: () => withFlag(shipping(picture, key, member), chore.flag),
      isOver: () => false,
    },
  ];
}

function keyShownAs(picture: Picture, shown: string): ObjectKey | undefined {
  const [named] = objectsNamedIn([shown], 'default');
  const guessed = named && shown.split('/').length === 2 ? unscoped(named) : named;
  return [...picture.dossiers.keys()].find((key) => displayKey(key) === shown) ?? guessed;
}

function shipping(picture: Picture, owner: ObjectKey, member: ObjectKey): Draft {
  const manifest = manifestOf(picture, member, []);
  const draft = withManifest(draftAround(picture, [owner]), member, manifest, owner);
  const { kind, group, namespace } = parseKey(member);
  if (namespace || apiVersionOf(kind) || !group.includes('.') || group.endsWith('k8s.io')) return draft;
  const crd = definitionOf({ kind, group, version: manifest.apiVersion.split('/')[1], scope: 'Cluster' });
  return withManifest(draft, keyOf(crd), crd);
}

function withFlag(draft: Draft, needed: Chore['flag']): Draft {
  if (!needed || valueAt(draft.controllers, needed[0]) !== undefined) return draft;
  return { ...draft, controllers: { ...draft.controllers, [needed[0]]: { args: [needed[1]] } } };
}
