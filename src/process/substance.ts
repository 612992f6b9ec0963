// What counts as a change. Leases, Events and timestamps are renewed for as long as a program runs.
import { groupKindOf, type KubeObject } from '../../model/kubernetes/object.js';
import type { Json } from '../engine/json.js';

export const LEASE = 'Lease.coordination.k8s.io';
/** Older programs elect their leader in a ConfigMap or an Endpoints. Source: client-go, tools/leaderelection/resourcelock. */
export const LEADER_ANNOTATION = 'control-plane.alpha.kubernetes.io/leader';
export const BACKGROUND_KINDS = [LEASE, 'Event', 'Event.events.k8s.io'];

export const isLock = (object: KubeObject): boolean =>
  groupKindOf(object) === LEASE || object.metadata.annotations?.[LEADER_ANNOTATION] !== undefined;

export const isBackground = (object: KubeObject): boolean =>
  BACKGROUND_KINDS.includes(groupKindOf(object)) || isLock(object);

const DATE = /\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(?:\.\d+)?(?:Z| ?[+-]\d\d:?\d\d)?(?: [A-Z]{3,4})?(?: m=\+[\d.]+)?/g;
/** Seconds since 1970, or thousandths, millionths or billionths of them. */
const EPOCH = /(?<![\d.])(\d{10})(?:\d{3}){0,3}(?:\.\d+)?(?!\d)/g;
const NEAR_SECONDS = 86_400;

export function withoutTimes(text: string): string {
  const isNow = (seconds: string): boolean => Math.abs(Number(seconds) - Date.now() / 1000) < NEAR_SECONDS;
  return text.replace(DATE, '<time>').replace(EPOCH, (all, seconds) => (isNow(seconds) ? '<time>' : all));
}

function substanceOf({ metadata, ...rest }: KubeObject): string {
  const { resourceVersion: _, managedFields: __, ...kept } = metadata;
  const sorted = (_key: string, value: Json): Json =>
    typeof value === 'object' && value && !Array.isArray(value)
      ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
      : value;
  return withoutTimes(JSON.stringify({ ...rest, apiVersion: '', metadata: kept }, sorted));
}

/** A new time in a spec does count, as it raises the generation. */
export function isChange(before: KubeObject | null, after: KubeObject | null): boolean {
  if (before === after || [before, after].some((object) => object && isBackground(object))) return false;
  return !before || !after || substanceOf(before) !== substanceOf(after);
}
