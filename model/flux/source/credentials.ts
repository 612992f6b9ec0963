import { isJsonObject, valueAt } from '../../../src/engine/json.js';
import { type KubeObject, type ObjectKey, objectKey, parseKey } from '../../kubernetes/object.js';
import { asList } from '../../kubernetes/plain-data.js';
import type { Identity } from '../../remotes/session.js';
import { tokenIn } from '../../remotes/tokens.js';
import type { Client } from '../../runtime/client.js';
import { stop, wrapping } from '../common/calls.js';
import { featureGate } from '../common/process-settings.js';
import { common, type git } from './messages.js';

type Reference = { readonly name: string };

/** The fields with which every kind that calls a remote says who it is. */
export type AuthSpec = {
  readonly secretRef?: Reference;
  readonly certSecretRef?: Reference;
  readonly proxySecretRef?: Reference;
  readonly serviceAccountName?: string;
  readonly provider?: string;
  readonly verify?: { readonly secretRef?: Reference };
};

const CLOUD_PROVIDERS = ['aws', 'gcp', 'azure'];

const beside = (client: Client, kind: string, name: string): ObjectKey =>
  objectKey(kind, parseKey(client.key).namespace, name);

/** Reads a Secret in the reconciled object's namespace. */
export function secretIdentity(client: Client, { name }: Reference): Identity {
  const secret = beside(client, 'Secret', name);
  return { secret, credential: client.require(secret, (found) => ({ token: tokenIn(found) })) };
}

/** What `spec.secretRef` holds, if it is set. `complaint` words the failure to read it. */
export function ownIdentity(client: Client, { secretRef }: AuthSpec, complaint: typeof git.secretUnreadable) {
  const values = { namespace: parseKey(client.key).namespace, name: secretRef?.name };
  return secretRef && wrapping(client, complaint, values, () => secretIdentity(client, secretRef));
}

/** The Secrets for TLS, a proxy and signatures must exist. What they hold is not looked at. */
export function requireOtherSecrets(client: Client, { certSecretRef, proxySecretRef, verify }: AuthSpec): void {
  for (const reference of [certSecretRef, proxySecretRef, verify?.secretRef]) {
    if (reference) client.require(beside(client, 'Secret', reference.name), () => true);
  }
}

const pullSecretsOf = (account: KubeObject): Reference[] =>
  asList(account.imagePullSecrets)
    .filter(isJsonObject)
    .map((reference) => ({ name: String(valueAt(reference, 'name')) }));

/** From `secretRef` and the account's pull Secrets, the one that is for the remote. */
export function registryIdentity(client: Client, spec: AuthSpec, remote: string | undefined): Identity | undefined {
  const { secretRef, serviceAccountName } = spec;
  requireOtherSecrets(client, spec);
  const pullSecrets = serviceAccountName
    ? client.require(beside(client, 'ServiceAccount', serviceAccountName), pullSecretsOf)
    : [];
  const identities = [...(secretRef ? [secretRef] : []), ...pullSecrets].map((name) => secretIdentity(client, name));
  return identities.find(({ credential }) => credential?.token?.remote === remote) ?? identities[0];
}

/** The pod's own identity, which the cloud keeps fresh. Anonymous without a provider. */
export function cloudIdentity({ provider }: AuthSpec): Identity {
  return provider && CLOUD_PROVIDERS.includes(provider) ? { credential: { provider } } : {};
}

/** Refuses an object that names an account for its cloud login while the gate for that is off. */
export function requireIdentityGate(client: Client, spec: AuthSpec): void {
  const { settings } = client;
  if (!settings.behaviours.objectIdentityGate || featureGate(settings, 'ObjectLevelWorkloadIdentity')) return;
  if (!spec.serviceAccountName || !cloudIdentity(spec).credential) return;
  stop(common.identityGateOff({}, client));
}
