import { parseKey } from '../../../../model/kubernetes/object.js';
import { type ClusterEvidence, liveOf, type ObjectEvidence, storedAt } from '../../read/cluster-evidence.js';
import { stringAt } from '../../read/values.js';
import { ATTEMPT, draftAround, withAction } from '../../rebuild/draft.js';
import { manifestOf } from '../../rebuild/manifests.js';
import { sourceNamedBy } from '../../rebuild/references.js';
import { configMap } from '../../rebuild/to-scenario.js';
import { othersReady, showsReady } from '../../symptoms/observations.js';
import type { Symptom } from '../../symptoms/symptom.js';
import { droppedFields } from './dropped-fields.js';

/** One example of each sort is enough. The second is there in case the first can't be rebuilt. */
const MOST_OF_A_SORT = 2;

/**
 * Faults that leave every object Ready, and for which the dump shows the conditions that they need. Each is reported,
 * as undecided, only if the models get stuck that way on the cluster's release.
 */
export function possibleSymptoms(cluster: ClusterEvidence): Symptom[] {
  return [...droppedFields, stalePackage].flatMap((find) => {
    const found: Symptom[] = [];
    for (const evidence of cluster.objects.values()) {
      const symptom = find(cluster, evidence);
      if (symptom && found.push({ ...symptom, tentative: true }) === MOST_OF_A_SORT) break;
    }
    return found;
  });
}

/** A chart was packaged from a folder before its source's latest revision. */
function stalePackage(cluster: ClusterEvidence, evidence: ObjectEvidence): Symptom | undefined {
  const { key } = evidence;
  const packaged = key.startsWith('HelmChart.') ? storedAt(evidence) : undefined;
  const chart = packaged && manifestOf(cluster, key);
  const source = (chart && sourceNamedBy(chart)) ?? '';
  const fetched = /^(?:GitRepository|Bucket)\./.test(source) ? storedAt(cluster.objects.get(source)) : undefined;
  const folder = /^(?:\.\/)?([\w./-]{1,200}?)\/?$/.exec(stringAt(chart?.spec, 'chart') ?? '')?.[1];
  if (!packaged || !fetched || !folder || fetched.time <= packaged.time) return undefined;
  return {
    afterSync: true,
    needs: [],
    key,
    description: 'was packaged before the latest revision of its source',
    doubt: `That matters only if a commit has since changed ${folder} and not the chart's version.`,
    settledBy: `git log --since=${new Date(packaged.time).toISOString()} -- ${folder}`,
    observations: [showsReady(key, [packaged.quote, fetched.quote]), othersReady(key)],
    draft: () => {
      const draft = draftAround(cluster, [key]);
      const remote = draft.remotes.get(source)?.name ?? '';
      const revision = stringAt(liveOf(evidence)?.object, 'status', 'artifact', 'revision');
      const version = /^\d+\.\d+\.\d+/.exec(revision ?? '')?.[0] ?? '0.1.0';
      const publish = { type: 'publish', remote, chart: folder, version } as const;
      const published = withAction(draft, 0, { ...publish, manifests: [] });
      return withAction(published, ATTEMPT, { ...publish, manifests: [configMap('added', parseKey(key).namespace)] });
    },
  };
}
