import { RELEASE, store } from '../../kubernetes/cluster/server.js';
import { storedObject } from '../../kubernetes/cluster/stored-object.js';
import { groupKindOf, type KubeObject, type ObjectKey } from '../../kubernetes/object.js';
import { readCell } from '../../runtime/cell.js';
import type { Cluster, ClusterView, Model, ProcessDefinition } from '../../runtime/definition.js';
import { cachesSecrets, fluxSettings, undecodableDuration } from '../common/process-settings.js';
import { fluxKindOf } from '../kinds.js';
import { findRelease } from '../releases.js';
import { newArtifact, PROVIDED } from './artifact.js';
import { artifactGenerators } from './artifact-generator.js';
import { BEHAVIOURS, has } from './behaviours.js';
import { buckets } from './bucket.js';
import { gitRepositories } from './git-repository.js';
import { helmCharts } from './helm-chart.js';
import { HELM_REPOSITORY, helmRepositories } from './helm-repository.js';
import { ociHelmRepositories, staticHelmRepositories } from './helm-repository-oci.js';
import { ociRepositories } from './oci-repository.js';
import { storageMachine } from './storage.js';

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
  if (!source || !fluxKindOf(key)?.isSource) return;
  const body = { status: { artifact: newArtifact(source, PROVIDED, `${PROVIDED}.tar.gz`, PROVIDED) } };
  store(cluster, { actor: 'user' }, key, {
    verb: 'mergePatch',
    subresource: 'status',
    manager: 'source-controller',
    body,
  });
}

/** Looks at the installed release, not the running process, so that the answer holds while the controller is down. */
function isStatic(object: KubeObject, { tx, world }: ClusterView): boolean {
  if (groupKindOf(object) !== HELM_REPOSITORY || object.spec?.type !== 'oci') return false;
  const settings = world.settingsOf(sourceController, readCell<string>(tx, RELEASE) ?? world.scenario.flux);
  return settings !== undefined && has({ settings }, 'staticOciHelmRepositories');
}

/** source-controller and source-watcher, and the artifacts on their disks. */
export const sourceModel: Model = {
  processes: [sourceController, sourceWatcher],
  families: { artifacts: { lifetime: 'disk', component: () => ({ machine: storageMachine, isChannel: true }) } },
  provide,
  isStatic,
};
