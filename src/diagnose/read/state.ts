import type { ObjectKey } from '../../../model/kubernetes/object.js';
import { highestMatching, parseVersion } from '../../../model/remotes/versions.js';
import { type Json, valueAt } from '../../engine/json.js';
import { type ClusterEvidence, type ObjectEvidence, type Reading, readingsOf, writtenOf } from './cluster-evidence.js';
import type { QuotedFact } from './facts.js';
import { reportsNothingNew, wordingOf } from './messages.js';
import { stringAt } from './values.js';

export interface ObjectState {
  /** The object's latest reading, if that is a failure. */
  readonly failing?: Reading;
  /** The last failure in the log of an object that is failing, if no success has followed it. */
  readonly logged?: Reading;
  /** A failure that later evidence shows to be over, and that evidence. */
  readonly past?: { readonly failure: Reading; readonly success: Reading; readonly helpedBy: QuotedFact | undefined };
  readonly ready?: Reading;
  /** A success in another file, which may be earlier or later than the failure. */
  readonly undated?: Reading;
}

export type States = ReadonlyMap<ObjectKey, ObjectState>;

/** Times decide where both have one. Otherwise a status outranks a log, which is often pasted after it but older. */
function isLater(a: Reading, b: Reading): boolean {
  // A condition's time is in whole seconds.
  if (a.time !== undefined && b.time !== undefined && Math.abs(a.time - b.time) >= 1000) return a.time > b.time;
  if (a.source !== b.source) return a.source === 'status';
  return a.time !== undefined && b.time !== undefined && a.time !== b.time ? a.time > b.time : a.order > b.order;
}

const lastOf = (readings: readonly Reading[]): Reading | undefined =>
  readings.reduce<Reading | undefined>((last, next) => (!last || isLater(next, last) ? next : last), undefined);

/** Whether an object is failing, Ready or recovered at the end of the evidence. */
export function stateOf(cluster: ClusterEvidence, evidence: ObjectEvidence): ObjectState {
  const readings = readingsOf(evidence);
  const bad = readings.filter(({ status }) => status !== 'True');
  const shownBad = lastOf(bad.filter(({ source }) => source === 'status'));
  const loggedBad = lastOf(bad.filter(({ source, message }) => source === 'log' && message !== ''));
  const over = shownBad ?? loggedBad;
  const spec = writtenOf(evidence)?.object.spec;
  // A status is not dated by when it was printed, so against a log its time proves nothing.
  const isEarlier = (reading: Reading, failure: Reading): boolean =>
    chronology(reading.source === failure.source ? reading : { ...reading, time: undefined }, failure) < 0;
  const relevant = readings.filter(
    (reading) =>
      reading.status === 'True' && (!over || (isAboutTheSame(reading, over, spec) && !isEarlier(reading, over))),
  );
  // The order of the files on the command line says nothing about time.
  const isUndated = (reading: Reading): boolean =>
    reading.source === over?.source && reading.quote.file !== over.quote.file && chronology(reading, over) === 0;
  const good = relevant.filter((reading) => !isUndated(reading));
  const success = lastOf(
    good.filter(({ source, message }) => source === 'status' || !shownBad || !reportsNothingNew(message)),
  );
  const stands = (failure: Reading | undefined): boolean =>
    failure !== undefined && (!success || outlasts(failure, success, bad));
  const failure = (stands(shownBad) ? shownBad : undefined) ?? (stands(loggedBad) ? loggedBad : undefined);
  if (failure)
    return { failing: failure, logged: stands(loggedBad) ? loggedBad : undefined, undated: relevant.find(isUndated) };
  if (!success) return bad[0] ? { failing: bad[0] } : {};
  const ready = lastOf(good.filter(({ source }) => source === 'status')) ?? success;
  if (!over) return { ready };
  const helpedBy = cluster.facts.interventions.find(({ order }) => order > over.order && order < success.order);
  return { ready, past: { failure: over, success, helpedBy } };
}

function outlasts(failure: Reading, success: Reading, bad: readonly Reading[]): boolean {
  if (failure.source === 'status' && success.source === 'log') {
    return !isLater(success, failure) && !isOverInLog(success, bad);
  }
  if (!isLater(failure, success)) return false;
  if (failure.source === 'status' || success.source === 'log') return true;
  // One stray error, such as a write conflict, does not override Ready=True. The same error three times does.
  const wording = wordingOf(failure.message);
  return bad.slice(-20).filter((other) => wordingOf(other.message) === wording).length > 2;
}

/** The log has failures too, the success comes after all of them, and nothing later in the text is bad. */
function isOverInLog(success: Reading, bad: readonly Reading[]): boolean {
  const logged = bad.filter(({ source }) => source === 'log');
  return (
    logged.length > 0 && logged.every((line) => isLater(success, line)) && bad.every((r) => r.order < success.order)
  );
}

/** The tag or branch in `revision 'main@sha1:…'`, or the version in `chart app@1.2.0` or `version '1.2.0'`. */
const REVISION =
  /(?:revision|digest):? '?([\w./+-]{1,200}?)(?:@sha\d{1,3}:|\/[0-9a-f]{7})|(?:chart \S{1,200}@|version ')(v?\d[\w.+-]{0,100})/;

const revisionIn = ({ message }: Reading): string | undefined => REVISION.exec(message)?.slice(1).find(Boolean);

/** Whether a spec that asks for a tag, a branch or a range of versions could have got the revision. */
function asksFor(spec: Json | undefined, revision: string): boolean {
  const ref = valueAt(spec, 'ref');
  if (['commit', 'digest', 'name'].some((field) => stringAt(ref, field))) return true;
  const range = stringAt(ref, 'semver') ?? stringAt(spec, 'version') ?? stringAt(spec, 'chart', 'spec', 'version');
  if (range) return !parseVersion(revision) || range === '*' || highestMatching([revision], range) !== undefined;
  return revision === (stringAt(ref, 'tag') ?? stringAt(ref, 'branch') ?? revision);
}

/** A success does not end a failure if it is from another cluster, or for another version than the spec asks for. */
function isAboutTheSame(success: Reading, failure: Reading, spec: Json | undefined): boolean {
  if (success.context !== failure.context && success.source === failure.source) return false;
  const got = revisionIn(success);
  if (got === undefined) return true;
  const [reached, failed] = [parseVersion(got), parseVersion(revisionIn(failure) ?? '')];
  return asksFor(spec, got) && !(reached && failed && reached.compare(failed) < 0);
}

/** Positive if the success is shown to be the later one, negative if the earlier. 0 leaves only the order of the text. */
function chronology(success: Reading, failure: Reading): number {
  if (success.time !== undefined && failure.time !== undefined) return success.time - failure.time;
  const [own, other] = [success.position, failure.position];
  const apart = own && own.scale === other?.scale ? own.value - other.value : 0;
  return apart || (success.isPast && !failure.isPast ? -1 : 0);
}
