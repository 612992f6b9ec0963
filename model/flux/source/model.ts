import { store } from '../../kubernetes/cluster/server.js';
import { storedObject } from '../../kubernetes/cluster/stored-object.js';
import { type GroupKind, type ObjectKey, parseKey } from '../../kubernetes/object.js';
import type { Cluster, Model, ProcessDefinition, Settings } from '../../runtime/definition.js';
import { featureGate, fluxSettings, undecodableDuration } from '../common/process-settings.js';
import { FLUX_KINDS } from '../kinds.js';
import { findRelease } from '../releases.js';
import { newArtifact, PROVIDED } from './artifact.js';
import { artifactGenerators } from './artifact-generator.js';
import { BEHAVIOURS } from './behaviours.js';
import { buckets } from './bucket.js';
import { gitRepositories } from './git-repository.js';
import { helmCharts } from './helm-chart.js';
import { helmRepositories } from './helm-repository.js';
import { ociHelmRepositories, staticHelmRepositories } from './helm-repository-oci.js';
import { ociRepositories } from './oci-repository.js';
import { storageMachine } from './storage.js';
import { gapsIn, SOURCE_GAPS } from './unmodelled.js';

export function cachesSecrets(kind: GroupKind, settings: Settings): boolean {
  return kind === 'Secret' && (settings.behaviours.cachesSecrets ?? featureGate(settings, 'CacheSecretsAndConfigMaps'));
}

const sourceController: ProcessDefinition = {
  name: 'source-controller',
  controllers: [
    gitRepositories,
    helmRepositories,
    ociHelmRepositories,
    staticHelmRepositories,
    helmCharts,
    ociRepositories,
    buckets,
  ],
  settings: (flux, scenario) => fluxSettings('source-controller', BEHAVIOURS, flux, scenario),
  caches: cachesSecrets,
  undecodable: undecodableDuration,
};

const { retryDelayFlags, priorityQueue } = BEHAVIOURS;

const sourceWatcher: ProcessDefinition = {
  name: 'source-watcher',
  controllers: [artifactGenerators],
  settings: (flux, scenario) =>
    findRelease(flux)?.controllers['source-watcher']
      ? fluxSettings('source-watcher', { retryDelayFlags, priorityQueue }, flux, scenario)
      : undefined,
};

function provide(key: ObjectKey, cluster: Cluster): void {
  const source = storedObject(cluster.tx, key);
  if (!source || parseKey(key).group !== FLUX_KINDS.GitRepository.group) return;
  const body = { status: { artifact: newArtifact(source, PROVIDED, `${PROVIDED}.tar.gz`, PROVIDED) } };
  store(cluster, { actor: 'user' }, key, {
    verb: 'mergePatch',
    subresource: 'status',
    manager: 'source-controller',
    body,
  });
}

/** source-controller and source-watcher, and the artifacts on their disks. */
export const sourceModel: Model = {
  processes: [sourceController, sourceWatcher],
  families: { artifacts: { lifetime: 'disk', component: () => ({ machine: storageMachine }) } },
  provide,
  unmodelled: (manifest) => gapsIn(SOURCE_GAPS, manifest),
};
