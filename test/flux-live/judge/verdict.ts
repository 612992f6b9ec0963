import { conditionOf, isReady } from '../../../model/flux/common/conditions.js';
import { displayKey, groupKindOf, type KubeObject, keyOf, type ObjectKey } from '../../../model/kubernetes/object.js';
import { MINUTE, SECOND } from '../../../src/engine/duration.js';
import { isFlux } from '../prepare/manifests.js';
import type { Version } from '../run/history.js';
import type { Stage } from '../run/stage.js';
import { divergences } from './convergence.js';
import { isExempt, isStatic, lastFinished, statesOf } from './states.js';

/** The part of a run after its last single step. */
export type Tail = { readonly from: number; readonly to: number };

const DELETION = 20 * SECOND;
/** More reconciles than this in the last ten seconds, and the controller does not pause. */
const RESTLESS = 50;

/** Whether something happened again and again, and had not stopped by the last part of the tail. */
function goesOn(times: readonly number[], { from, to }: Tail, least: number): boolean {
  const within = times.filter((at) => at > from + 5 * SECOND && at <= to);
  return within.length >= least && (within.at(-1) ?? 0) > to - (to - from) / 2.5;
}

function unready({ history }: Stage, tail: Tail): string[] {
  return history.objectsAt(tail.to).flatMap((current) => {
    if (!isFlux(groupKindOf(current)) || isExempt(current) || isStatic(current)) return [];
    const states = statesOf(history, keyOf(current), tail.to);
    const { object = current } = lastFinished(states, tail.to);
    if (!isReady(object) && !isReady(current)) return `${displayKey(keyOf(object))} is not Ready`;
    const statuses = states
      .map(({ from, object }) => ({ from, status: conditionOf(object, 'Ready')?.status }))
      .filter(({ status }) => status !== 'Unknown');
    const falls = statuses.filter(({ status }, index) => status === 'False' && statuses[index - 1]?.status === 'True');
    return goesOn(
      falls.map(({ from }) => from),
      tail,
      2,
    )
      ? `${displayKey(keyOf(object))} does not stay Ready`
      : [];
  });
}

function undeleted({ history }: Stage, { to }: Tail): string[] {
  const hangs = ({ metadata }: KubeObject, key: ObjectKey): boolean => {
    const earlier = history.objectAt(key, to - DELETION)?.metadata;
    return earlier?.uid === metadata.uid && earlier?.deletionTimestamp !== undefined;
  };
  return history
    .objectsAt(to)
    .flatMap((object) => (hangs(object, keyOf(object)) ? `${displayKey(keyOf(object))} is not deleted` : []));
}

function contentOf({ object }: Version): string {
  if (!object) return '';
  const { metadata, status, ...content } = object;
  const revision =
    status?.lastReleaseRevision ?? (Array.isArray(status?.history) ? status.history[0]?.version : undefined);
  return JSON.stringify([content, metadata.uid, metadata.labels, metadata.annotations, revision]);
}

function unsettled({ history, scenario, log }: Stage, tail: Tail): string[] {
  if (scenario.timeline.some(({ every, until }) => every !== undefined && until === undefined)) return [];
  const lately = log.filter(({ at }) => at > tail.to - 10 * SECOND && at <= tail.to);
  return [...history.versions].flatMap(([key, versions]) => {
    const contents = versions.map(contentOf);
    const changes = versions.filter((_, index) => contents[index] !== contents[index - 1]).map(({ at }) => at);
    const bursts = changes.filter((at, index) => at - (changes[index - 1] ?? 0) > SECOND || index % RESTLESS === 0);
    const isRestless = lately.filter(({ object }) => object === key).length > RESTLESS;
    // A release that has run out of retries made several revisions too, and then stopped.
    const hasStopped = conditionOf(versions.at(-1)?.object, 'Stalled') !== undefined;
    return isRestless || (goesOn(bursts, tail, 3) && !hasStopped) ? `${displayKey(key)} keeps changing` : [];
  });
}

/** What the real cluster shows to be stuck, by the properties that the scenario has on. */
export async function violations(stage: Stage, tail: Tail): Promise<string[]> {
  const { properties } = stage.scenario;
  const limit = properties['recovers-within'];
  const deadline = limit ? tail.from + (limit === true ? 15 * MINUTE : limit) : Number.POSITIVE_INFINITY;
  const found = {
    'eventually-ready': unready(stage, tail),
    'deletion-completes': undeleted(stage, tail),
    settles: unsettled(stage, tail),
    'converges-to-source': await divergences(stage),
    'fresh-credentials': [...stage.remotes].flatMap(([name, { credentials }]) =>
      credentials.needlessExpiries > 2 ? `${name} gets an expired token` : [],
    ),
    'recovers-within': deadline <= tail.to ? unready(stage, { from: deadline, to: deadline }) : [],
  };
  return Object.entries(found).flatMap(([name, texts]) =>
    properties[name] === false ? [] : texts.map((text) => `${name}: ${text}`),
  );
}
