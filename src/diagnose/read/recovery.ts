import { highestMatching, parseVersion } from '../../../model/remotes/versions.js';
import { type Json, valueAt } from '../../engine/json.js';
import type { Reading } from './cluster-evidence.js';
import { textAt } from './objects.js';

/** The tag or branch in `revision 'main@sha1:…'`, or the version in `chart app@1.2.0` or `version '1.2.0'`. */
const REVISION =
  /(?:revision|digest):? '?([\w./+-]{1,200}?)(?:@sha\d{1,3}:|\/[0-9a-f]{7})|(?:chart \S{1,200}@|version ')(v?\d[\w.+-]{0,100})/;

const revisionIn = ({ message }: Reading): string | undefined => REVISION.exec(message)?.slice(1).find(Boolean);

/** Whether a spec that asks for a tag, a branch or a range of versions could have got the revision. */
function asksFor(spec: Json | undefined, revision: string): boolean {
  const ref = valueAt(spec, 'ref');
  if (['commit', 'digest', 'name'].some((field) => textAt(ref, field))) return true;
  const range = textAt(ref, 'semver') ?? textAt(spec, 'version') ?? textAt(spec, 'chart', 'spec', 'version');
  if (range) return !parseVersion(revision) || range === '*' || highestMatching([revision], range) !== undefined;
  return revision === (textAt(ref, 'tag') ?? textAt(ref, 'branch') ?? revision);
}

/** A success says nothing of a failure in another cluster, or of a version that it did not get. */
export function isAboutTheSame(success: Reading, failure: Reading, spec: Json | undefined): boolean {
  if (success.context !== failure.context && success.source === failure.source) return false;
  const got = revisionIn(success);
  if (got === undefined) return true;
  const [reached, failed] = [parseVersion(got), parseVersion(revisionIn(failure) ?? '')];
  return asksFor(spec, got) && !(reached && failed && reached.compare(failed) < 0);
}

/** Positive if the success is shown to be the later one, negative if the earlier. 0 leaves only the order of the text. */
export function chronology(success: Reading, failure: Reading): number {
  if (success.time !== undefined && failure.time !== undefined) return success.time - failure.time;
  const [own, other] = [success.position, failure.position];
  const apart = own && own.scale === other?.scale ? own.value - other.value : 0;
  return apart || (success.isPast && !failure.isPast ? -1 : 0);
}
