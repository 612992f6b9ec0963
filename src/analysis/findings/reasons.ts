import { conditionOf } from '../../../model/flux/common/conditions.js';
import { fluxKindOf, referencedBy } from '../../../model/flux/kinds.js';
import { plannedBy, unmetSelections } from '../../../model/flux/offered.js';
import { ownersByManager } from '../../../model/kubernetes/field-owners.js';
import {
  CRD_KIND,
  displayKey,
  type KubeObject,
  keyOf,
  type ObjectKey,
  parseKey,
} from '../../../model/kubernetes/object.js';
import { type Json, valueAt } from '../../engine/json.js';
import { denialsOf } from './access.js';
import { isManifestOf, type Lacks } from './lacks.js';

const MOST_NAMED = 5;
const MOST_ABSENT = 3;

export function listed(names: readonly string[]): string {
  const shown =
    names.length > MOST_NAMED ? [...names.slice(0, MOST_NAMED), `${names.length - MOST_NAMED} more`] : names;
  return shown.length > 1 ? `${shown.slice(0, -1).join(', ')} and ${shown.at(-1)}` : shown.join('');
}

/** The dependencies by which one object comes to wait for another, from the first to the last. Empty if it does not. */
export function dependencyChain(lacks: Lacks, from: KubeObject, to: ObjectKey): ObjectKey[] {
  const chains = new Map([[keyOf(from), [keyOf(from)]]]);
  for (const [key, chain] of chains) {
    const object = lacks.stored(key) ?? (key === keyOf(from) ? from : undefined);
    for (const next of object ? referencedBy(object, 'dependency') : []) {
      if (next === to) return [...chain, next];
      if (!chains.has(next)) chains.set(next, [...chain, next]);
    }
  }
  return [];
}

/** Whether the failing object has yet to apply the other. */
export function holdsBack(lacks: Lacks, other: KubeObject): boolean {
  const object = lacks.stored(lacks.subject);
  if (!object || !fluxKindOf(object)?.installs || lacks.stored(keyOf(other))) return false;
  return plannedBy(lacks.cluster, object).some((each) => isManifestOf(each, keyOf(other)));
}

function whyAbsent(lacks: Lacks, key: ObjectKey): string[] {
  const name = displayKey(key);
  if (!lacks.isWritten(key)) {
    const like = lacks.likeOf(key).map(displayKey);
    return like.length > 0 ? [`There is no ${name}, but there is ${listed(like)}.`] : [];
  }
  const [maker] = lacks.makersOf(key).filter((each) => keyOf(each) !== lacks.subject);
  if (!maker) return [];
  const comes = `${name} would come from ${displayKey(keyOf(maker))}`;
  if (parseKey(key).groupKind === CRD_KIND && holdsBack(lacks, maker))
    return [`${comes}, which is never applied, because one failed dry run holds back all the objects beside it.`];
  const waits = dependencyChain(lacks, maker, lacks.subject).length > 0;
  return [waits ? `${comes}, which waits for ${displayKey(lacks.subject)}.` : `${comes}.`];
}

/** Who else holds fields beside the one that the API server finds invalid. An apply cannot take those away. */
function coOwnersOfInvalid(lacks: Lacks, object: KubeObject, message: string): string[] {
  const field = / is invalid: \[?([\w.[\]]+)\.\w+:/.exec(message)?.[1];
  const key = lacks.reads.find((read) => read.managed && message.includes(`${displayKey(read.object)} `))?.object;
  const live = key && lacks.stored(key);
  if (!field || !key || !live) return [];
  const steps = field.split(/[.[\]]+/).filter(Boolean);
  const holder = steps.reduce<Json | undefined>(
    (value, step) => (Array.isArray(value) ? value[Number(step)] : valueAt(value, step)),
    live,
  );
  const name = field.endsWith(']') ? valueAt(holder, 'name') : undefined;
  const place = `.${field.replace(/\[\d+\]/g, '[]')}`;
  const isWithin = (path: string): boolean =>
    path.replace(/\[[^\]]*\]/g, '[]').startsWith(place) && (name === undefined || path.includes(`name="${name}"`));
  return Object.entries(ownersByManager(live))
    .filter(([manager, paths]) => manager !== fluxKindOf(object)?.controller && paths.some(isWithin))
    .map(
      ([manager]) =>
        `The field manager "${manager}" holds fields in ${field}${name ? ` (${name})` : ''}, and an apply leaves those in place.`,
    );
}

/** What lies behind the controller's message: who would supply what is absent, and what there is in its place. */
export function reasonsFor(lacks: Lacks): string[] {
  const object = lacks.stored(lacks.subject);
  if (!object) return [];
  const message = String(conditionOf(object, 'Ready')?.message);
  const unmet = unmetSelections(lacks.cluster, object).filter(
    ({ noun, wanted, offered }) =>
      offered.length > 0 && (noun === 'tag range' || noun === 'chart' || message.includes(wanted.replace(/^\.\//, ''))),
  );
  const suspended = lacks.involved.filter((each) => each !== object && fluxKindOf(each) && each.spec?.suspend === true);
  return [
    ...lacks.missing.slice(0, MOST_ABSENT).flatMap((key) => whyAbsent(lacks, key)),
    ...lacks.missingKeys.flatMap(({ object, present }) =>
      present.length > 0 ? [`${displayKey(object)} has only ${listed(present.map((key) => `"${key}"`))}.`] : [],
    ),
    ...unmet.map(
      ({ noun, wanted, offered }) => `Nothing matches the ${noun} ${wanted}: its source has ${listed(offered)}.`,
    ),
    ...coOwnersOfInvalid(lacks, object, message),
    ...denialsOf(lacks).map(({ text }) => text),
    ...suspended.map((each) => `It needs ${displayKey(keyOf(each))}, which is suspended.`),
  ];
}
