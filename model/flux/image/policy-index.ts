import { storedObject } from '../../kubernetes/cluster/stored-object.js';
import { type KubeObject, type ObjectKey, objectKey } from '../../kubernetes/object.js';
import type { Client } from '../../runtime/client.js';
import type { Settings } from '../../runtime/definition.js';
import { cachedKeys } from '../../runtime/informer.js';
import { inScope } from '../../runtime/scope.js';
import { fluxGroupKind } from '../kinds.js';
import { has } from './behaviours.js';

type Reference = { readonly name?: string; readonly namespace?: string };

export const IMAGE_REPOSITORY = fluxGroupKind('ImageRepository');
export const IMAGE_POLICY = fluxGroupKind('ImagePolicy');
export const POLICY_CONTROLLER = 'imagepolicy';

const referenceOf = (policy: KubeObject): Reference => (policy.spec?.imageRepositoryRef as Reference | undefined) ?? {};

export function repositoryKey(policy: KubeObject): ObjectKey {
  const { name = '', namespace } = referenceOf(policy);
  return objectKey(IMAGE_REPOSITORY, namespace || policy.metadata.namespace, name);
}

/** The repository under which the controller's index files the policy. */
export function indexedUnder(policy: KubeObject, settings: Settings): ObjectKey {
  const { name = '', namespace } = referenceOf(policy);
  if (has({ settings }, 'policyWatchIgnoresNamespace'))
    return objectKey(IMAGE_REPOSITORY, policy.metadata.namespace, name);
  return has({ settings }, 'policyWatchNeedsNamespace')
    ? objectKey(IMAGE_REPOSITORY, namespace, name)
    : repositoryKey(policy);
}

/** A real scan writes its time to the status, which wakes the policies. The model keeps no times, so it wakes them here. */
export function wakePolicies(client: Client): void {
  const { tx, process, settings } = client;
  for (const key of cachedKeys(tx, process.name, IMAGE_POLICY)) {
    const policy = inScope(client, key) && storedObject(tx, key);
    if (!policy || indexedUnder(policy, settings) !== client.key) continue;
    const queue = `queue ${process.name} ${POLICY_CONTROLLER} ${key}`;
    tx.send(queue, { type: 'add', replacesTimer: settings.priorityQueue });
  }
}
