import { selectTag } from '../../../../model/flux/image/select-tag.js';
import { parseKey } from '../../../../model/kubernetes/object.js';
import { MINUTE } from '../../../engine/duration.js';
import { type Json, valueAt } from '../../../engine/json.js';
import {
  type ClusterEvidence,
  liveAt,
  liveOf,
  type ObjectEvidence,
  ofKind,
  writtenOf,
} from '../../read/cluster-evidence.js';
import { stringAt } from '../../read/values.js';
import { ATTEMPT, type Draft, draftAround, withAction, withRemote } from '../../rebuild/draft.js';
import { manifestOf } from '../../rebuild/manifests.js';
import { sourceNamedBy } from '../../rebuild/references.js';
import { withoutMember } from '../../rebuild/revise.js';
import { observation } from '../../symptoms/observations.js';
import type { Symptom } from '../../symptoms/symptom.js';
import type { Moment } from '../../watch.js';
import { leftoverField, orphan } from './leftovers.js';

/** What is wrong although every condition says Ready. */
export function quietSymptoms(cluster: ClusterEvidence): Symptom[] {
  const objects = [...cluster.objects.values()];
  const each = objects.flatMap((evidence) =>
    [leftoverField, orphan, stalePolicy].flatMap((find) => find(cluster, evidence) ?? []),
  );
  return [...each, ...sharedReleases(cluster)];
}

const chosenTag = (policy: Json | undefined): string | undefined =>
  stringAt(policy, 'status', 'latestRef', 'tag') ?? stringAt(policy, 'status', 'latestImage')?.split(':').at(-1);

function stalePolicy(cluster: ClusterEvidence, evidence: ObjectEvidence): Symptom | undefined {
  const { key } = evidence;
  const live = key.startsWith('ImagePolicy.') ? liveOf(evidence) : undefined;
  const chosen = chosenTag(live?.object);
  if (!live || chosen === undefined) return undefined;
  const manifest = manifestOf(cluster, key);
  const source = sourceNamedBy(manifest) ?? '';
  const repository = liveAt(cluster, source);
  const scanned = valueAt(repository?.object, 'status', 'lastScanResult');
  const listed = valueAt(scanned, 'latestTags');
  const tags = Array.isArray(listed) ? listed.map(String) : [];
  const best = valueAt(manifest.spec, 'filterTags') ? undefined : selectTag(manifest.spec ?? {}, [chosen, ...tags]);
  if (!repository || !best || !('tag' in best) || best.tag === chosen) return undefined;
  const quotes = [live.quoteAt('status', 'latestImage'), repository.quoteAt('status', 'lastScanResult', 'latestTags')];
  const draft = (): Draft => {
    const around = draftAround(cluster, [key]);
    const remote = around.remotes.get(source);
    if (!remote) return around;
    const scanned = withRemote(withoutMember(around, key), remote, { tags: [chosen] });
    const applied = withAction(scanned, MINUTE, { type: 'apply', manifests: [manifest] });
    return withAction(applied, ATTEMPT, { type: 'publish', remote: remote.name, tag: best.tag });
  };
  const isBehind = ({ objects }: Moment): boolean =>
    chosenTag(objects.get(key)) === chosen &&
    valueAt(objects.get(source), 'status', 'lastScanResult', 'tagCount') === 2;
  return {
    key,
    description: `has chosen ${chosen}, although its repository has ${best.tag}`,
    afterSync: true,
    needs: [],
    observations: [observation(quotes, isBehind)],
    draft,
    isOver: ({ objects }) => chosenTag(objects.get(key)) !== chosen,
  };
}

/** Helm knows a release by its name and storage namespace, so two objects that agree on both share one release. */
function sharedReleases(cluster: ClusterEvidence): Symptom[] {
  const groups = new Map<string, ObjectEvidence[]>();
  for (const evidence of ofKind(cluster, 'HelmRelease')) {
    const spec = liveOf(evidence) && writtenOf(evidence)?.object.spec;
    if (!spec || valueAt(spec, 'kubeConfig') || valueAt(spec, 'suspend') === true) continue;
    const { namespace, name } = parseKey(evidence.key);
    const release = stringAt(spec, 'releaseName') ?? [stringAt(spec, 'targetNamespace') ?? [], name].flat().join('-');
    const id = `${stringAt(spec, 'storageNamespace') ?? namespace}/${release}`;
    groups.set(id, [...(groups.get(id) ?? []).slice(0, 2), evidence]);
  }
  return [...groups].flatMap(([id, [first, ...others]]): Symptom[] => {
    if (!first || others.length === 0) return [];
    const quotes = [first, ...others].flatMap((evidence) => liveOf(evidence)?.quoteAt('spec', 'releaseName') ?? []);
    const affected = others.map(({ key }) => key);
    const draft = (): Draft => draftAround(cluster, [first.key, ...affected]);
    const observations = [observation(quotes, () => true)];
    const description = `shares the Helm release ${id} with another`;
    return [{ key: first.key, description, affected, observations, needs: [], tentative: true, draft }];
  });
}
