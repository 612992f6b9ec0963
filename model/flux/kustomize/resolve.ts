// Source: kustomize-controller v1.9.4 internal/controller/kustomization_controller.go, getSource and checkDependencies.

import { formatDuration } from '../../../src/engine/duration.js';
import type { Json } from '../../../src/engine/json.js';
import { IF_READY } from '../../kubernetes/cluster/projections.js';
import { resourceOfKey } from '../../kubernetes/cluster/server.js';
import { type KubeObject, type ObjectKey, parseKey } from '../../kubernetes/object.js';
import { type Client, fail } from '../../runtime/client.js';
import { ONCE_READY } from '../../runtime/informer.js';
import { attempt, call } from '../common/calls.js';
import { isReady, type Reasoned } from '../common/conditions.js';
import { healthCheckExprsError, readyExprError, readyExprOutcome } from '../common/expressions.js';
import { denialOf } from '../common/installer.js';
import { cel, shared } from '../common/messages.js';
import { crossesNamespaces, dependencyDelay, featureGate } from '../common/process-settings.js';
import { dependencyKeysOf } from '../kinds/references.js';
import { type Artifact, artifactOf } from '../source/artifact.js';
import type { Reconcile } from './context.js';
import { say } from './messages.js';
import { sourceKeyOf, specOf } from './spec.js';

export type Resolution =
  | { readonly outcome: 'ready'; readonly artifact: Artifact }
  | { readonly outcome: 'misconfigured'; readonly text: Reasoned; readonly artifact?: undefined }
  | {
      readonly outcome: 'denied' | 'noSource' | 'noArtifact' | 'blocked';
      readonly message: string;
      readonly artifact?: Artifact;
    };

/** Finds the source's artifact, whatever the source's Ready says, and checks the dependencies. */
export const resolve = call(({ object, settings }: Reconcile, client): Resolution => {
  const invalid = healthCheckExprsError(object);
  if (invalid) return { outcome: 'misconfigured', text: cel.terminal({ error: invalid }) };
  if (specOf(object).decryption?.serviceAccountName && !featureGate(settings, 'ObjectLevelWorkloadIdentity')) {
    return { outcome: 'misconfigured', text: say.identityGateOff({}) };
  }
  const key = sourceKeyOf(object);
  const isBlocked = settings.behaviours.tenancyFlags === true && crossesNamespaces(settings, object, key);
  const denial = denialOf(settings, key, isBlocked);
  if (denial) return { outcome: 'denied', message: denial.message };
  const source = client.getCached(key, (found) => ({ artifact: artifactOf(found) }));
  const named = { ...parseKey(key), source: sourceAsWritten(object) };
  if (!source) return { outcome: 'noSource', message: say.sourceNotFound(named, client) };
  const { artifact } = source;
  const delay = formatDuration(dependencyDelay(settings));
  if (!artifact) return { outcome: 'noArtifact', message: say.noArtifact({ delay }, client) };
  for (const [index, dependency] of dependencyKeysOf(object).entries()) {
    const expression = specOf(object).dependsOn?.[index]?.readyExpr;
    const judged = expression ? judgeByExpression(client, object, dependency, expression) : 'undecided';
    if (judged === 'ready') continue;
    if (judged !== 'undecided') return judged;
    const message = obstacle(client, object, dependency, artifact.revision);
    if (message) return { outcome: 'blocked', message, artifact };
  }
  return { outcome: 'ready', artifact };
});

export function sourceAsWritten(kustomization: KubeObject): string {
  const { kind, namespace, name } = specOf(kustomization).sourceRef ?? {};
  return [kind, namespace, name].filter(Boolean).join('/');
}

/** A `readyExpr` replaces the other checks of a dependency, unless a gate adds it to them. */
function judgeByExpression(
  client: Client,
  object: KubeObject,
  key: ObjectKey,
  expression: string,
): Resolution | 'ready' | 'undecided' {
  const dependency = client.get(key);
  if (!dependency) return 'undecided';
  const error = readyExprError(expression, dependency.metadata.name);
  if (error) return { outcome: 'misconfigured', text: cel.terminal({ error }) };
  const outcome = readyExprOutcome(client, expression, object, dependency);
  if (outcome === undefined) return 'undecided';
  if (outcome === true) return featureGate(client.settings, 'AdditiveCELDependencyCheck') ? 'undecided' : 'ready';
  return { outcome: 'blocked', message: outcome ? outcome.error : cel.notReady(parseKey(key)) };
}

/** Why a dependency holds this Kustomization back, if it does. */
function obstacle(client: Client, object: KubeObject, key: ObjectKey, revision: string): string | undefined {
  const { behaviours } = client.settings;
  const parts = parseKey(key);
  const readinessOf = (dependency: KubeObject): 'unready' | 'ready' | 'behind' | 'mistaken' => {
    if (!isReady(dependency)) return 'unready';
    const shared = sharesSource(object, dependency, behaviours.sourceNamespaceComparedAsWritten === true);
    if (!behaviours.dependencyAtSameRevision || !shared) return 'ready';
    if (dependency.status?.lastAppliedRevision === revision) return 'ready';
    return sourceKeyOf(dependency) === sourceKeyOf(object) ? 'behind' : 'mistaken';
  };
  const read = attempt(() => readDependency(client, key, readinessOf));
  if (read.failure) return say.dependencyNotFound({ ...parts, error: read.failure.message }, client);
  const seen = read.value;
  if (seen === 'mistaken') {
    client.cause(
      `Its source and that of dependency '${parts.namespace}/${parts.name}' only share a name, but the controller compares their revisions.`,
    );
  }
  if (seen === 'unready') return shared.dependencyNotReady(parts);
  return seen === 'ready' ? undefined : say.dependencyBehind(parts, client);
}

function readDependency<Seen extends Json>(client: Client, key: ObjectKey, see: (found: KubeObject) => Seen): Seen {
  if (!client.settings.behaviours.readsDependenciesFromServer) {
    return client.tx.through(ONCE_READY, () => client.require(key, see));
  }
  const found = client.tx.through(IF_READY, () => client.get(key));
  return found ? see(found) : fail({ message: `${resourceOfKey(client, key)} "${parseKey(key).name}" not found` });
}

function sharesSource(object: KubeObject, dependency: KubeObject, asWritten: boolean): boolean {
  if (!asWritten) return sourceKeyOf(object) === sourceKeyOf(dependency);
  const [own, other] = [specOf(object).sourceRef, specOf(dependency).sourceRef];
  return own?.kind === other?.kind && own?.name === other?.name && (own?.namespace ?? '') === (other?.namespace ?? '');
}
