// Source: fluxcd/helm-controller v0.36.2 internal/controller and v1.6.3 internal/controller/helmrelease_{manager,indexers}.go.

import { type KubeObject, parseKey } from '../../kubernetes/object.js';
import type { EventPredicate, Settings, Watch } from '../../runtime/definition.js';
import { conditionOf, hasCondition } from '../common/conditions.js';
import { configWatches } from '../common/installer.js';
import { featureGate } from '../common/process-settings.js';
import { fluxGroupKind } from '../kinds.js';
import { artifactOf, revisionChanged } from '../source/artifact.js';
import type { HelmBehaviour } from './behaviours.js';
import { revisionDigest } from './source.js';
import { entries, kubeConfigKey, sourceKey, valuesKey } from './spec.js';

type HelmSettings = Settings<HelmBehaviour>;

const isSettledReady = (object: KubeObject): boolean =>
  hasCondition(object, 'Ready', 'True') && !conditionOf(object, 'Reconciling') && !conditionOf(object, 'Stalled');

const sourceChanged: EventPredicate = (before, after, settings: HelmSettings) => {
  if (!before || !after) return false;
  const becameReady = settings.behaviours.helmAtomicRelease && !isSettledReady(before) && isSettledReady(after);
  return becameReady || revisionChanged(before, after, settings);
};

export function isAttempted({ status }: KubeObject, source: KubeObject): boolean {
  const artifact = artifactOf(source);
  const digest = source.kind === 'HelmChart' ? undefined : revisionDigest(artifact);
  return digest ? digest === status?.lastAttemptedRevisionDigest : artifact?.revision === status?.lastAttemptedRevision;
}

function needsArtifact(release: KubeObject, source: KubeObject, { behaviours }: HelmSettings): boolean {
  if (!artifactOf(source)) return false;
  if (!isAttempted(release, source)) return true;
  if (source.kind === 'OCIRepository' && !behaviours.helmWakesForAttemptedDigest) return false;
  if (behaviours.helmLetsPassFinish && conditionOf(release, 'Reconciling')) return false;
  return behaviours.helmWakesUnreadyRelease === true && !isSettledReady(release);
}

function sourceWatch(name: 'HelmChart' | 'OCIRepository' | 'ExternalArtifact', runs?: Watch['runs']): Watch {
  const kind = fluxGroupKind(name);
  const references = (release: KubeObject): string[] =>
    [sourceKey(release) ?? ''].filter((key) => parseKey(key).groupKind === kind);
  return { kind, runs, passes: sourceChanged, references, wakes: needsArtifact };
}

export const configKeysOf = (release: KubeObject): string[] => [
  ...entries(release, 'valuesFrom').map((reference) => valuesKey(release, reference)),
  kubeConfigKey(release) ?? '',
];

export const WATCHES: readonly Watch[] = [
  sourceWatch('HelmChart'),
  sourceWatch('OCIRepository', ({ behaviours }: HelmSettings) => behaviours.helmChartRef === true),
  sourceWatch('ExternalArtifact', (settings) => featureGate(settings, 'ExternalArtifact')),
  ...configWatches('helmWatchesValues', configKeysOf),
];
