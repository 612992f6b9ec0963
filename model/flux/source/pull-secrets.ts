import { isJsonObject, valueAt } from '../../../src/engine/json.js';
import { type KubeObject, objectKey, parseKey } from '../../kubernetes/object.js';
import { asList } from '../../kubernetes/plain-data.js';
import { covers, repositoryAt } from '../../remotes/docker-config.js';
import type { Identity, Session } from '../../remotes/session.js';
import type { Client } from '../../runtime/client.js';
import { wrapping } from '../common/calls.js';
import { secret as say } from './messages.js';
import { DOCKER_CONFIG, lookingUp, lookUpSecret, type Reference, refuse, type Secret } from './secret.js';

// Source: go-containerregistry v0.21.6, pkg/authn/kubernetes/keychain.go; fluxcd/pkg runtime/v0.110.1, secrets.

const pullSecretsOf = (account: KubeObject): Reference[] =>
  asList(account.imagePullSecrets)
    .filter(isJsonObject)
    .map((reference) => ({ name: String(valueAt(reference, 'name')) }));

export function accountSecrets(
  client: Client,
  name: string | undefined,
  namespace = parseKey(client.key).namespace,
): Secret[] {
  if (!name) return [];
  const path = `${namespace}/${name}`;
  const references = lookingUp(client, 'serviceaccount', path, () =>
    client.require(objectKey('ServiceAccount', namespace, name), pullSecretsOf),
  );
  return wrapping(client, say.pullSecretUnreadable, { path }, () =>
    references.map((reference) => lookUpSecret(client, reference, namespace)),
  );
}

function isFor({ fitsAnyReader, outline: { type, docker } }: Secret, repository: string): boolean {
  if (fitsAnyReader) return true;
  if (!docker) return type.startsWith('kubernetes.io/docker');
  return 'error' in docker ? refuse(docker.error) : docker.registries.some((entry) => covers(entry, repository));
}

/** A Secret that is no Docker config, or has no entry for the registry, is passed over in silence. */
export function keychainIdentity({ url, remote }: Session, secrets: readonly Secret[]): Identity | undefined {
  const repository = repositoryAt(url);
  const fitting = secrets.filter((secret) => isFor(secret, repository));
  const chosen = fitting.find(({ outline }) => outline.token?.remote === remote?.name) ?? fitting[0];
  return chosen?.identity ?? secrets[0]?.anonymous(`the type ${DOCKER_CONFIG}, and an entry for the registry`);
}
