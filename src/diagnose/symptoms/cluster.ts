import { ALL_FLUX_KINDS, FLUX_KINDS, type Kind } from '../../../model/flux/kinds.js';
import { keyOf, type ObjectKey, parseKey } from '../../../model/kubernetes/object.js';
import { openCrd } from '../../../model/kubernetes/open-crd.js';
import { HOUR } from '../../engine/duration.js';
import { type ClusterEvidence, keyFor, ofKind } from '../read/cluster-evidence.js';
import { type Listing, UNNAMED } from '../read/facts.js';
import { resourceName } from '../read/kinds.js';
import { ATTEMPT, draftAround, withAction } from '../rebuild/draft.js';
import { observation } from './observations.js';
import type { Symptom } from './symptom.js';

/** What is wrong with the cluster around the objects: a name that two kinds answer to, a token that has gone stale. */
export function clusterSymptoms(cluster: ClusterEvidence): Symptom[] {
  return [...ALL_FLUX_KINDS.flatMap(({ kind }) => hiddenKind(cluster, kind) ?? []), ...staleTokens(cluster)];
}

function hiddenKind(cluster: ClusterEvidence, kind: Kind): Symptom | undefined {
  const { plural, group } = FLUX_KINDS[kind];
  const served = cluster.facts.resources.filter((resource) => resource.plural === plural);
  const rival = served.find((resource) => resource.group !== group && /^[a-z0-9.-]+\.[a-z]+$/.test(resource.group));
  const atWork = ofKind(cluster, kind)
    .filter(({ logs, observed }) => logs.length > 0 || observed.some(({ form }) => form !== 'manifest'))
    .map(({ key }) => key);
  const covers = ({ namespace }: Listing, key: ObjectKey): boolean =>
    namespace === '*' || namespace === parseKey(key).namespace;
  const empty = cluster.facts.listings.filter(
    (listing) => listing.kind === kind && listing.empty && !listing.resource.includes('.'),
  );
  const missed = empty.find((listing) => atWork.some((key) => covers(listing, key)));
  if (!rival && !missed) return undefined;
  const hidden = atWork
    .filter((key) => !missed || covers(missed, key))
    .sort((a, b) => mentions(cluster, b) - mentions(cluster, a));
  const name = missed?.resource ?? plural;
  const crd = rival && openCrd(rival.group, { kind, plural, singular: kind.toLowerCase() }, 'Namespaced', ['v1']);
  const proof = cluster.objects.get(hidden[0] ?? '');
  const quotes = [missed, proof?.logs[0] ?? proof?.observed[0], rival].flatMap((fact) => fact?.quote ?? []);
  return {
    key: crd ? keyOf(crd) : (hidden[0] ?? ''),
    description: crd ? `also answers to the name ${name}` : `exists, but kubectl get ${name} shows nothing`,
    affected: crd ? hidden.slice(0, 1) : [],
    observations: [observation(quotes, (_, run) => run.strayLookups > 0)],
    tentative: true,
    blamesCluster: true,
    property: 'names-resolve',
    needs: crd ? [] : ['k3s'],
    draft: () => {
      const around = draftAround(cluster, hidden.slice(0, 1));
      const draft = crd
        ? withAction({ ...around, profile: 'upstream' }, 0, { type: 'apply', manifests: [crd] })
        : around;
      return withAction(draft, ATTEMPT, { type: 'kubectlGet', name, means: resourceName(kind) });
    },
  };
}

const mentions = (cluster: ClusterEvidence, key: ObjectKey): number => cluster.objects.get(key)?.logs.length ?? 0;

/** An audit note names a controller and no object, so any object of that controller stands for them all. */
function staleTokens(cluster: ClusterEvidence): Symptom[] {
  const audits = new Map(cluster.facts.audits.map((audit) => [audit.account, audit]));
  return [...audits.values()].flatMap(({ account, quote }): Symptom | [] => {
    const kind = ALL_FLUX_KINDS.find(({ controller }) => controller === account)?.kind;
    if (!kind) return [];
    const key = ofKind(cluster, kind)[0]?.key ?? keyFor(kind, 'flux-system', UNNAMED);
    const audited = (text: string): boolean => text.includes(`:${account},`);
    return {
      key,
      description: `is reconciled by ${account}, whose requests the API server audits as made with a stale token`,
      observations: [observation([quote], (_, run) => run.audits.some(audited))],
      needs: [],
      property: 'fresh-credentials',
      takes: 3 * HOUR,
      draft: () => draftAround(cluster, [key]),
    };
  });
}
