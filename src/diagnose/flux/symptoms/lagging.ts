import { fluxKindOf } from '../../../../model/flux/kinds.js';
import { displayKey } from '../../../../model/kubernetes/object.js';
import { MINUTE } from '../../../engine/duration.js';
import type { Quote } from '../../../report/report.js';
import {
  type ClusterEvidence,
  installs,
  isSuspended,
  liveOf,
  type ObjectEvidence,
  ofKind,
  storedAt,
  writtenOf,
} from '../../read/cluster-evidence.js';
import type { States } from '../../read/state.js';
import { itemsAt, stringAt } from '../../read/values.js';
import { getCommand } from '../../rebuild/commands.js';
import { type Draft, draftAround } from '../../rebuild/draft.js';
import { manifestOf } from '../../rebuild/manifests.js';
import { chartKeyOf, sourceNamedBy } from '../../rebuild/references.js';
import { observation } from '../../symptoms/observations.js';
import type { Symptom } from '../../symptoms/symptom.js';

type Sign = Required<Pick<Symptom, 'description' | 'settledBy'>> & { readonly doubt: string; readonly quotes: Quote[] };
type Revision = { readonly name: string; readonly quote: Quote };

/** A busy controller's queue can hold an object this long. */
const PATIENCE = 5 * MINUTE;
const MOST_CASES = 5;

/** Ready objects that lag behind their source. No model explains them, so they are undecided. */
export function lagging(cluster: ClusterEvidence, states: States): Symptom[] {
  const symptoms: Symptom[] = [];
  for (const evidence of cluster.objects.values()) {
    const { key } = evidence;
    const isAtRest = states.get(key)?.failing?.source !== 'status';
    const sign = installs(key) && isAtRest && behind(cluster, states, evidence);
    if (!sign) continue;
    const { quotes, ...said } = sign;
    const observations = [observation(quotes, () => false)];
    const draft = (): Draft => draftAround(cluster, [key]);
    symptoms.push({ ...said, key, observations, draft });
    if (symptoms.length === MOST_CASES) break;
  }
  return symptoms;
}

function behind(cluster: ClusterEvidence, states: States, evidence: ObjectEvidence): Sign | undefined {
  const own = revisionOf(evidence, states);
  const source = own && states.get(evidence.key)?.ready ? sourceOf(cluster, states, evidence, own) : undefined;
  const offered = source && revisionOf(source, states);
  if (!own || !source || !offered || isSame(own.name, offered.name)) return undefined;
  const stored = storedAt(source);
  if (stored && (cluster.now ?? 0) - stored.time < PATIENCE) return undefined;
  return {
    description: `is Ready at ${own.name}, although ${displayKey(source.key)} has ${offered.name}`,
    doubt: isSuspended(evidence)
      ? 'It is suspended, and stays behind until flux resume.'
      : `Either ${fluxKindOf(evidence.key)?.controller} is not running, or its watch has stopped, or it has not got to it yet.`,
    settledBy: isSuspended(evidence)
      ? getCommand(evidence.key)
      : 'kubectl get pods -n flux-system; flux logs --all-namespaces --since=1h',
    quotes: [own.quote, offered.quote, ...(stored ? [stored.quote] : [])],
  };
}

function revisionOf(evidence: ObjectEvidence, states: States): Revision | undefined {
  const live = liveOf(evidence);
  const paths = [['artifact', 'revision'], ['lastAppliedRevision']];
  const path = paths.find((each) => stringAt(live?.object, 'status', ...each));
  if (live && path)
    return { name: stringAt(live.object, 'status', ...path) ?? '', quote: live.quoteAt('status', ...path) };
  const version = stringAt(itemsAt(live?.object, 'status', 'history')[0], 'chartVersion');
  if (live && version) return { name: version, quote: live.quoteAt('status', 'history', '0', 'chartVersion') };
  const { ready } = states.get(evidence.key) ?? {};
  const name =
    ready?.source === 'status' && /revision:? '?([\w./-]{1,200}@sha1:[0-9a-f]{7,40})/.exec(ready.message)?.[1];
  return ready && name ? { name, quote: ready.quote } : undefined;
}

const MOST_ROWS = 200;

/** A row does not name its source, so it is taken to be the repository on its branch, if there is only one. */
function sourceOf(cluster: ClusterEvidence, states: States, evidence: ObjectEvidence, own: Revision) {
  if (writtenOf(evidence)) {
    const manifest = manifestOf(cluster, evidence.key);
    if (manifest.spec?.chartRef) return undefined;
    return cluster.objects.get(chartKeyOf(manifest) ?? sourceNamedBy(manifest) ?? '');
  }
  const all = cluster.objects.size <= MOST_ROWS ? ofKind(cluster, 'GitRepository') : [];
  const branch = `${own.name.split('@')[0]}@`;
  const [only, other] = all.filter((each) => revisionOf(each, states)?.name.startsWith(branch) ?? true);
  return other ? undefined : only;
}

/** A table shortens hashes, and Flux writes a chart's build metadata in two ways. */
function isSame(first: string, second: string): boolean {
  const [a, b] = [first, second].map((name) => /[0-9a-f]{7,64}$/.exec(name)?.[0].slice(0, 7) ?? name.replace(/^v/, ''));
  return a?.replace('_', '+') === b?.replace('_', '+');
}
