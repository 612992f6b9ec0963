// Source: kustomize-controller v1.9.4 internal/controller/kustomization_controller.go, getSource and checkDependencies.
import { formatDuration, SECOND } from '../../../src/engine/duration.js';
import { type KubeObject, type ObjectKey, parseKey } from '../../kubernetes/object.js';
import type { Client } from '../../runtime/client.js';
import { ONCE_READY } from '../../runtime/informer.js';
import { isReady } from '../common/conditions.js';
import { durationFlag, featureGate, flagValue } from '../common/process-settings.js';
import { call } from '../common/reconcile.js';
import { type Artifact, artifactOf } from '../source/artifact.js';
import { type KustomizeSettings, type Reconcile, settingsOf } from './context.js';
import { dependencyKeysOf, sourceKeyOf, specOf } from './spec.js';

export type Resolution =
  | { readonly outcome: 'ready'; readonly artifact: Artifact }
  | {
      readonly outcome: 'denied' | 'noSource' | 'noArtifact' | 'blocked';
      readonly message: string;
      readonly artifact?: Artifact;
    };

export const dependencyDelay = (settings: KustomizeSettings): number =>
  durationFlag(settings, 'requeue-dependency', 30 * SECOND);

/** Finds the source's artifact, whatever the source's Ready says, and asks after the dependencies. */
export const resolve = call(({ object, settings }: Reconcile, client): Resolution => {
  const key = sourceKeyOf(object);
  const denial = denialOf(object, key, settings);
  if (denial) return { outcome: 'denied', message: denial };
  const source = client.getCached(key, (found) => ({ artifact: artifactOf(found) }));
  const { groupKind, name } = parseKey(key);
  const lookupError = settings.behaviours.kustomizationStandardConditions && `${groupKind} "${name}" not found`;
  if (!source) return { outcome: 'noSource', message: lookupError || sourceNotFound(object) };
  const { artifact } = source;
  if (!artifact) return { outcome: 'noArtifact', message: noArtifactMessage(settings) };
  for (const dependency of dependencyKeysOf(object)) {
    const message = obstacle(client, object, dependency, artifact.revision);
    if (message) return { outcome: 'blocked', message, artifact };
  }
  return { outcome: 'ready', artifact };
});

export function sourceNotFound(kustomization: KubeObject): string {
  const { kind, namespace, name } = specOf(kustomization).sourceRef ?? {};
  return `Source '${[kind, namespace, name].filter(Boolean).join('/')}' not found`;
}

function noArtifactMessage(settings: KustomizeSettings): string {
  if (!settings.behaviours.retriesMissingArtifactSoon) return 'Source is not ready, artifact not found';
  return `Source artifact not found, retrying in ${formatDuration(dependencyDelay(settings))}`;
}

function denialOf(object: KubeObject, key: ObjectKey, settings: KustomizeSettings): string | undefined {
  const { kind, namespace, name } = parseKey(key);
  const subject = `can't access '${kind}/${namespace}/${name}'`;
  const confined = settings.behaviours.tenancyFlags && flagValue(settings, 'no-cross-namespace-refs') === 'true';
  if (confined && namespace !== object.metadata.namespace) {
    return `${subject}, cross-namespace references have been blocked`;
  }
  const gated = kind === 'ExternalArtifact' && !featureGate(settings, 'ExternalArtifact');
  return gated ? `${subject}, ExternalArtifact feature gate is disabled` : undefined;
}

/** Why a dependency holds this Kustomization back, if it does. */
function obstacle(client: Client, object: KubeObject, key: ObjectKey, revision: string): string | undefined {
  const { behaviours } = settingsOf(client);
  const { groupKind, namespace, name } = parseKey(key);
  const subject = `dependency '${namespace}/${name}'`;
  const readinessOf = (dependency: KubeObject): 'unready' | 'ready' | 'behind' | 'mistaken' => {
    if (!isReady(dependency)) return 'unready';
    const shared = sharesSource(object, dependency, behaviours.sourceNamespaceComparedAsWritten === true);
    if (!behaviours.dependencyAtSameRevision || !shared) return 'ready';
    if (dependency.status?.lastAppliedRevision === revision) return 'ready';
    return sourceKeyOf(dependency) === sourceKeyOf(object) ? 'behind' : 'mistaken';
  };
  const seen = client.tx.through(ONCE_READY, () => client.getCached(key, readinessOf));
  if (seen === 'mistaken') {
    client.cause(`Its source and that of ${subject} only share a name, but the controller compares their revisions.`);
  }
  if (seen === null) {
    const error = `${groupKind} "${name}" not found`;
    const reworded = behaviours.kustomizationStandardConditions;
    return reworded ? `${subject} not found: ${error}` : `unable to get '${namespace}/${name}' dependency: ${error}`;
  }
  if (seen === 'unready') return `${subject} is not ready`;
  if (seen === 'ready') return undefined;
  return `${subject} ${behaviours.kustomizationStandardConditions ? 'revision is not up to date' : 'is not updated yet'}`;
}

function sharesSource(object: KubeObject, dependency: KubeObject, asWritten: boolean): boolean {
  if (!asWritten) return sourceKeyOf(object) === sourceKeyOf(dependency);
  const [own, other] = [specOf(object).sourceRef, specOf(dependency).sourceRef];
  return own?.kind === other?.kind && own?.name === other?.name && (own?.namespace ?? '') === (other?.namespace ?? '');
}
