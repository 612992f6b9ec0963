// The Secrets and ConfigMaps that a build reads. Source: kustomize-controller v1.9.1 internal/decryptor/decryptor.go;
// fluxcd/pkg runtime/v0.110.1 runtime/client/impersonator.go.
import { resourceOfKey } from '../../kubernetes/cluster/server.js';
import { type KubeObject, type ObjectKey, objectKey, parseKey } from '../../kubernetes/object.js';
import { asObject, isEmpty } from '../../kubernetes/plain-data.js';
import { accountExists } from '../../kubernetes/workloads/access.js';
import { type Client, fail } from '../../runtime/client.js';
import type { Manifests } from '../../world/action.js';
import { wrapping } from '../common/calls.js';
import { featureGate, flagValue } from '../common/process-settings.js';
import { nameOf } from '../common/resource-id.js';
import { accountOf, type KustomizeSettings, type Reconcile } from './context.js';
import { say } from './messages.js';
import { isDecrypted, opens } from './sops.js';
import { specOf } from './spec.js';

export const cachesConfig = (settings: KustomizeSettings): boolean =>
  settings.behaviours.cachesSecrets === true || featureGate(settings, 'CacheSecretsAndConfigMaps');

/** The watch on Secrets and ConfigMaps has only their metadata, so without a full cache they are read from the server. */
export function readConfig(client: Client, key: ObjectKey, optional = false): KubeObject | null {
  const cached = cachesConfig(client.settings);
  const found = cached ? client.getCached(key) : client.get(key);
  if (found || optional) return found;
  const { kind, name } = parseKey(key);
  return fail({ message: `${cached ? kind : resourceOfKey(client, key)} "${name}" not found` });
}

/** Fails unless the controller can make the client with which it applies. */
export function requireClient(client: Client, reconcile: Reconcile): void {
  const account = accountOf(reconcile);
  if (account && reconcile.settings.behaviours.impersonatesByToken && !accountExists(client, account)) {
    fail(say.accountNotFound(account, client));
  }
  const { name, key } = specOf(reconcile.object).kubeConfig?.secretRef ?? {};
  if (!name) return;
  const { namespace } = reconcile.object.metadata;
  const read = () => readConfig(client, objectKey('Secret', namespace, name));
  const data = asObject(wrapping(client, say.kubeConfigUnreadable, { namespace, name }, read)?.data);
  // A Secret without data stands for one whose content can't be seen.
  if (!isEmpty(data) && (key ? [key] : ['value', 'value.yaml']).every((entry) => data[entry] === undefined)) {
    fail(say.kubeConfigMissing({ namespace, name, key: key || 'value' }));
  }
}

/** The Secret with the keys for SOPS, if the Kustomization or the controller names one. */
export function importKeys(client: Client, { object, settings }: Reconcile): KubeObject | undefined {
  const { decryption } = specOf(object);
  const own = decryption?.secretRef?.name;
  const name = own ?? (decryption && flagValue(settings, 'sops-age-secret'));
  if (!name) return undefined;
  const key = objectKey('Secret', own ? object.metadata.namespace : 'flux-system', name);
  return wrapping(client, say.keyUnreadable, {}, () => readConfig(client, key)) ?? undefined;
}

/** Fails at the first encrypted manifest that the keys are known not to open. */
export function requireDecryption(
  client: Client,
  { object }: Reconcile,
  keys: KubeObject | undefined,
  built: Manifests,
): void {
  for (const manifest of built.filter((one) => isDecrypted(one, object, client))) {
    const isOpened = opens(keys, manifest);
    if (isOpened === undefined) client.assume('The key for SOPS decryption is taken to be the right one.');
    if (isOpened !== false) continue;
    const { kind, metadata } = manifest;
    const error = say.noDataKey({ kind, namespace: metadata.namespace ?? '', name: metadata.name });
    fail(say.decryptionFailed({ ...nameOf(manifest), error }, client));
  }
}
