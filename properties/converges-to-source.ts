import { isReady } from '../model/flux/common/conditions.js';
import { sourceKey } from '../model/flux/helm/spec.js';
import { wantedTag } from '../model/flux/image/wanted.js';
import { fluxGroupKind, fluxKindOf, type Kind, referencedBy } from '../model/flux/kinds.js';
import { storedKeys, storedObject } from '../model/kubernetes/cluster/stored-object.js';
import { type KubeObject, keyOf, type ObjectKey } from '../model/kubernetes/object.js';
import type { ClusterView } from '../model/runtime/definition.js';
import { inScope } from '../model/runtime/scope.js';
import { valueAt } from '../src/engine/json.js';
import type { Judgement } from '../src/engine/system.js';
import type { BuiltInProperty } from './built-in.js';
import { divergencesOfChart, divergencesOfRelease } from './converges-to-source-chart.js';
import { divergencesFromGit } from './converges-to-source-git.js';
import { type Divergence, itself } from './divergence.js';
import { isStatic } from './readiness.js';

type Compare = (cluster: ClusterView, object: KubeObject) => Divergence[];

const divergencesOfPolicy: Compare = (cluster, policy) => {
  const wanted = wantedTag(cluster, policy);
  const chosen = valueAt(policy.status, 'latestRef', 'tag') ?? String(policy.status?.latestImage).replace(/.*:/, '');
  if (wanted === undefined || wanted === chosen) return [];
  return itself(keyOf(policy), `stays at the tag ${chosen}, although its policy selects ${wanted} in the registry.`);
};

const COMPARISONS: readonly (readonly [Kind, Compare])[] = [
  ['Kustomization', divergencesFromGit],
  ['HelmChart', divergencesOfChart],
  ['HelmRelease', divergencesOfRelease],
  ['ImagePolicy', divergencesOfPolicy],
];

function sourcesOf(object: KubeObject): ObjectKey[] {
  // A HelmRelease reads its source through the HelmChart that it creates.
  if (object.kind === 'HelmRelease') return [sourceKey(object) ?? ''];
  return referencedBy(object, 'source', 'include').filter(fluxKindOf);
}

/** Whether every source behind the object exists, is Ready and is not suspended. */
function isSupplied(cluster: ClusterView, object: KubeObject, within: readonly ObjectKey[] = []): boolean {
  return sourcesOf(object).every((key) => {
    const source = within.includes(key) ? null : storedObject(cluster.tx, key);
    if (!source || source.spec?.suspend === true) return false;
    const ready = isReady(source) || isStatic(cluster, source);
    return ready && isSupplied(cluster, source, [...within, key]);
  });
}

function isJudged(cluster: ClusterView, object: KubeObject): boolean {
  if (object.spec?.suspend === true || object.metadata.deletionTimestamp) return false;
  // An object that is not Ready is already a finding, and all that it fails to apply would only repeat it.
  const reportedElsewhere = !isReady(object) && cluster.world.scenario.properties['eventually-ready'] !== false;
  return !reportedElsewhere && isSupplied(cluster, object);
}

function judge(cluster: ClusterView): Judgement[] {
  const judgements = new Map<ObjectKey, Judgement>();
  for (const [kind, compare] of COMPARISONS) {
    for (const key of storedKeys(cluster.tx, fluxGroupKind(kind)).filter((own) => inScope(cluster, own))) {
      const object = storedObject(cluster.tx, key) as KubeObject;
      if (!isJudged(cluster, object)) continue;
      if (!judgements.has(key)) judgements.set(key, { subject: key, status: 'ok' });
      for (const [subject, text, extraFields] of compare(cluster, object)) {
        judgements.set(subject, { subject, status: 'bad', detail: { text, extraFields } });
      }
    }
  }
  return [...judgements.values()];
}

/** The cluster comes to match Git, chart and tags. */
export const convergesToSource: BuiltInProperty = {
  name: 'converges-to-source',
  judging: (world) => ({ mode: 'eventually-always', judge: (tx) => judge({ tx, world }) }),
};
