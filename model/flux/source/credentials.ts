import type { Identity } from '../../remotes/session.js';
import type { Client } from '../../runtime/client.js';
import { stop } from '../common/calls.js';
import { featureGate } from '../common/process-settings.js';
import { common } from './messages.js';
import type { Reference } from './secret.js';

export type Verification = { readonly provider?: string; readonly mode?: string; readonly secretRef?: Reference };

/** The fields with which every kind that calls a remote says who it is. */
export type AuthSpec = {
  readonly secretRef?: Reference;
  readonly certSecretRef?: Reference;
  readonly proxySecretRef?: Reference;
  readonly serviceAccountName?: string;
  readonly provider?: string;
  readonly insecure?: boolean;
  readonly verify?: Verification;
};

const CLOUD_PROVIDERS = ['aws', 'gcp', 'azure'];

/** The pod's own identity, which the cloud keeps fresh. Anonymous without a provider. */
export function cloudIdentity({ provider }: AuthSpec): Identity {
  return provider && CLOUD_PROVIDERS.includes(provider) ? { credential: { provider } } : {};
}

/** A user and password in the URL itself. */
export const identityIn = (url: string): Identity | undefined =>
  /^https?:\/\/[^/@]+:[^/@]+@/.test(url) ? { credential: {} } : undefined;

/** Whether the object names an account for its cloud login while the gate for that is off. */
export function lacksIdentityGate({ settings }: Client, spec: AuthSpec): boolean {
  if (!settings.behaviours.objectIdentityGate || featureGate(settings, 'ObjectLevelWorkloadIdentity')) return false;
  return Boolean(spec.serviceAccountName && cloudIdentity(spec).credential);
}

export function requireIdentityGate(client: Client, spec: AuthSpec): void {
  if (lacksIdentityGate(client, spec)) stop(common.identityGateOff({}, client));
}
