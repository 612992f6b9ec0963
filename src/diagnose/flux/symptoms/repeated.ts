import { displayKey, keyOf, type ObjectKey, parseKey } from '../../../../model/kubernetes/object.js';
import { MINUTE } from '../../../engine/duration.js';
import { valueAt } from '../../../engine/json.js';
import { type ClusterEvidence, type ObjectEvidence, unscoped } from '../../read/cluster-evidence.js';
import type { LogLine } from '../../read/facts.js';
import { apiVersionOf } from '../../read/kinds.js';
import { type Draft, draftAround, withManifest } from '../../rebuild/draft.js';
import { objectsNamedIn } from '../../rebuild/errors.js';
import { definitionOf, manifestOf } from '../../rebuild/manifests.js';
import { observation } from '../../symptoms/observations.js';
import type { Symptom } from '../../symptoms/symptom.js';
import type { Logged } from '../../watch.js';

/** Work that is done once in a healthy cluster. */
interface Chore {
  /** Its log line, with the first object that it concerns. */
  readonly line: RegExp;
  description(object: string): string;
  /** The flag without which the line is not logged. */
  readonly flag?: readonly [controller: string, flag: string];
}

const CHORES: readonly Chore[] = [
  {
    line: /^garbage collection completed: (\S{1,400}) deleted/,
    description: (object) => `deletes ${object} again and again`,
  },
  {
    line: /^diff in cluster resources compared to release:\s{1,4}(\S{1,400}) /,
    description: (object) => `finds again and again that ${object} has drifted`,
    flag: ['helm-controller', '--feature-gates=DetectDrift=true'],
  },
];

/** Two repeats may be just a commit and its revert. */
const TOO_OFTEN = 3;

/** Objects that stay Ready while their log shows the same work being done again and again. */
export function repeatedWork(cluster: ClusterEvidence): Symptom[] {
  return [...cluster.objects.values()].flatMap((evidence) =>
    CHORES.flatMap((chore) => repeating(cluster, evidence, chore) ?? []),
  );
}

function repeating(cluster: ClusterEvidence, { key, logs }: ObjectEvidence, chore: Chore): Symptom | undefined {
  const byObject = new Map<string, Map<number | undefined, LogLine>>();
  for (const line of logs) {
    const object = chore.line.exec(line.message)?.[1];
    // Counted by the minute, since a log line and an event can report the same work.
    const minute = line.time === undefined ? undefined : Math.round(line.time / MINUTE);
    if (object) byObject.set(object, (byObject.get(object) ?? new Map()).set(minute, line));
  }
  const [object, lines] = [...byObject].find(([, { size }]) => size >= TOO_OFTEN) ?? [];
  const member = object && keyShownAs(cluster, object);
  if (!lines || !member) return undefined;
  const quotes = [...lines.values()].slice(-TOO_OFTEN).map(({ quote }) => quote);
  const isSame = (line: Logged): boolean =>
    line.object === key && chore.line.exec(line.message)?.[1] === displayKey(member);
  const recurs = observation(quotes, (_, run) => run.logs.filter(isSame).length >= TOO_OFTEN);
  return {
    key,
    description: chore.description(object),
    affected: [member],
    observations: [recurs],
    draft: () => withFlag(shipping(cluster, key, member), chore.flag),
  };
}

function keyShownAs(cluster: ClusterEvidence, shown: string): ObjectKey | undefined {
  const [named] = objectsNamedIn([shown], 'default');
  const guessed = named && shown.split('/').length === 2 ? unscoped(named) : named;
  return [...cluster.objects.keys()].find((key) => displayKey(key) === shown) ?? guessed;
}

function shipping(cluster: ClusterEvidence, owner: ObjectKey, member: ObjectKey): Draft {
  const manifest = manifestOf(cluster, member);
  const draft = withManifest(draftAround(cluster, [owner]), member, manifest, owner);
  const { kind, group, namespace } = parseKey(member);
  if (namespace || apiVersionOf(kind) || !group.includes('.') || group.endsWith('k8s.io')) return draft;
  const crd = definitionOf(parseKey(member), manifest.apiVersion.split('/')[1], 'Cluster');
  return withManifest(draft, keyOf(crd), crd);
}

function withFlag(draft: Draft, needed: Chore['flag']): Draft {
  if (!needed || valueAt(draft.controllers, needed[0]) !== undefined) return draft;
  return { ...draft, controllers: { ...draft.controllers, [needed[0]]: { args: [needed[1]] } } };
}
