import { type KubeObject, type ObjectKey, parseKey } from '../../../../model/kubernetes/object.js';
import type { Action } from '../../../../model/world/action.js';
import { valueAt } from '../../../engine/json.js';
import {
  type ClusterEvidence,
  liveOf,
  managersOf,
  type ObjectEvidence,
  ofKind,
  storedAt,
} from '../../read/cluster-evidence.js';
import { stringAt, timeOf } from '../../read/values.js';
import { buildCommand } from '../../rebuild/commands.js';
import { ATTEMPT, type Draft, draftAround, withAction, withManifest } from '../../rebuild/draft.js';
import { manifestOf } from '../../rebuild/manifests.js';
import { homeOf } from '../../rebuild/members.js';
import { sourceNamedBy } from '../../rebuild/references.js';
import { configMap, fileInGitOf } from '../../rebuild/to-scenario.js';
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
  return [...droppedFields, stalePackage, staleArtifact].flatMap((find) => {
    const found: Symptom[] = [];
    for (const evidence of cluster.objects.values()) {
      const symptom = find(cluster, evidence);
      if (symptom && found.push({ ...symptom, tentative: true, speculative: true }) === MOST_OF_A_SORT) break;
    }
    return found;
  });
}

function adding(draft: Draft, source: ObjectKey, file: string, namespace: string): Action[] {
  const remote = draft.remotes.get(source)?.name;
  return remote === undefined ? [] : [{ type: 'commit', remote, files: { [file]: [configMap('added', namespace)] } }];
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
    selfEvident: true,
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

/** A GitRepository's spec was changed after its artifact had been built. */
function staleArtifact(cluster: ClusterEvidence, evidence: ObjectEvidence): Symptom | undefined {
  const { key } = evidence;
  const live = key.startsWith('GitRepository.') ? liveOf(evidence) : undefined;
  const built = live && storedAt(evidence);
  if (!live || !built || valueAt(live.object, 'metadata', 'generation') === 1) return undefined;
  const change = managersOf(live).findIndex(
    (entry) => valueAt(entry, 'fieldsV1', 'f:spec') && (timeOf(entry.time) ?? 0) > built.time,
  );
  const reader = change < 0 ? undefined : readerOf(cluster, key);
  if (!reader) return undefined;
  const changed = live.quoteAt('metadata', 'managedFields', String(change), 'time');
  return {
    afterSync: true,
    selfEvident: true,
    key,
    description: 'was changed after its artifact had been built',
    doubt: 'That matters only if the change was to spec.ignore, and to files that are applied.',
    settledBy: buildCommand(reader.manifest).replace('build', 'diff'),
    observations: [showsReady(key, [built.quote, changed]), othersReady(key)],
    draft: () => {
      const draft = draftAround(cluster, [key, reader.key]);
      const now = draft.manifests.get(key) as KubeObject;
      const file = fileInGitOf(reader.manifest).replace(/\.yaml$/, '-added.yaml');
      const before = withManifest(draft, key, { ...now, spec: { ...now.spec, ignore: `/${file}` } });
      const patch: Action = { type: 'patch', object: key, merge: { spec: { ignore: now.spec?.ignore ?? null } } };
      return withAction(withAction(before, 0, ...adding(draft, key, file, homeOf(reader.manifest))), ATTEMPT, patch);
    },
  };
}

function readerOf(cluster: ClusterEvidence, source: ObjectKey): { key: ObjectKey; manifest: KubeObject } | undefined {
  const readers = ofKind(cluster, 'Kustomization').map(({ key }) => ({ key, manifest: manifestOf(cluster, key) }));
  return readers.find(({ manifest }) => sourceNamedBy(manifest) === source);
}
