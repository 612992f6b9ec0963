import type { Json } from '../../../src/engine/json.js';
import { type KubeObject, type ObjectKey, objectKey, parseKey } from '../../kubernetes/object.js';
import { asObject } from '../../kubernetes/plain-data.js';
import { type DockerConfig, readDockerConfig } from '../../remotes/docker-config.js';
import type { Identity } from '../../remotes/session.js';
import { type Token, tokenIn } from '../../remotes/tokens.js';
import { type Client, fail } from '../../runtime/client.js';
import { rewording } from '../common/calls.js';
import { has } from './behaviours.js';
import { secret as say } from './messages.js';

// Source: fluxcd/pkg runtime/v0.110.1, secrets; source-controller v1.4.1, internal/tls/config.go.

export type Reference = { readonly name: string };

export const DOCKER_CONFIG = 'kubernetes.io/dockerconfigjson';
const DOCKER_KEYS: Readonly<Record<string, string>> = {
  [DOCKER_CONFIG]: '.dockerconfigjson',
  'kubernetes.io/dockercfg': '.dockercfg',
};

/** What the controllers ask of a Secret. It has none of the values. */
type Outline = {
  readonly type: string;
  /** For each key, whether it has a value. */
  readonly keys: Readonly<Record<string, boolean>>;
  readonly token?: Token;
  readonly docker?: DockerConfig;
  readonly isAnnotated: boolean;
};

function outlineOf(secret: KubeObject): Outline {
  const data = asObject(secret.data);
  const type = String(secret.type ?? 'Opaque');
  const config: Json | undefined = data[DOCKER_KEYS[type] ?? ''];
  const decoded = typeof config === 'string' ? Buffer.from(config, 'base64').toString() : '';
  return {
    type,
    keys: Object.fromEntries(Object.entries(data).map(([key, value]) => [key, Boolean(value)])),
    token: tokenIn(secret),
    docker: readDockerConfig(decoded, type !== DOCKER_CONFIG),
    isAnnotated: Object.keys(secret.metadata.annotations ?? {}).some((name) => !name.startsWith('kubectl.')),
  };
}

export class Secret {
  readonly name: string;
  /** As `namespace/name`. */
  readonly path: string;
  /** The input does not show its keys, so it is taken to have those that its reader needs. */
  readonly isOpaque: boolean;

  constructor(
    readonly key: ObjectKey,
    readonly outline: Outline,
    isProvided: boolean,
  ) {
    const { namespace, name } = parseKey(key);
    this.name = name;
    this.path = `${namespace}/${name}`;
    // An empty Secret with annotations is how one asks a replicator or an issuer to fill it.
    this.isOpaque = isProvided || (outline.isAnnotated && this.keys.length === 0);
  }

  get keys(): string[] {
    return Object.keys(this.outline.keys);
  }

  has(key: string): boolean {
    return Object.hasOwn(this.outline.keys, key);
  }

  /** Whether the key is there and not empty. */
  holds(key: string): boolean {
    return this.outline.keys[key] === true;
  }

  /** `issueToken` stands for whatever writes the right credential, in the form that its reader needs. */
  get fitsAnyReader(): boolean {
    const isWhole = this.holds('identity') ? this.holds('known_hosts') : this.holds('username');
    return this.isOpaque || (this.outline.token !== undefined && isWhole);
  }

  get identity(): Identity {
    return { secret: this.key, credential: { token: this.outline.token } };
  }

  /** The client finds nothing to send. `needs` is what it looks for. */
  anonymous(needs: string): Identity {
    return { secret: this.key, lacks: needs };
  }
}

/** Reads a Secret, by default in the reconciled object's namespace. */
export function readSecret(client: Client, { name }: Reference, namespace = parseKey(client.key).namespace): Secret {
  const key = objectKey('Secret', namespace, name);
  const isProvided = client.world.scenario.cluster.provides.objects.includes(key);
  const secret = new Secret(key, client.require(key, outlineOf), isProvided);
  if (secret.isOpaque && !isProvided)
    client.assume('It shows no keys, and is taken to get those that its readers need.', key);
  return secret;
}

/** Words a failure to read an object as the readers that the controllers share do. */
export function lookingUp<Value>(client: Client, kind: string, path: string, read: () => Value): Value {
  if (!has(client, 'sharedSecretReaders')) return read();
  return rewording(
    ({ code, message: error }) => (code === 404 ? say.notFound({ kind, path }) : say.unreadable({ kind, path, error })),
    read,
  );
}

export const lookUpSecret = (
  client: Client,
  reference: Reference,
  namespace = parseKey(client.key).namespace,
): Secret =>
  lookingUp(client, 'secret', `${namespace}/${reference.name}`, () => readSecret(client, reference, namespace));

export const refuse = (message: string): never => fail({ message });

/** Checks the keys of a `certSecretRef`. Older releases ignore a Secret that has none of them. */
export function checkCertificates(client: Client, secret: Secret): void {
  if (secret.isOpaque) return;
  const { name, path, outline } = secret;
  const isShared = has(client, 'sharedSecretReaders');
  if (!isShared && !['Opaque', 'kubernetes.io/tls'].includes(outline.type)) {
    refuse(say.certificateType({ name, type: outline.type }, client));
  }
  const holds = (key: string, legacy: string): boolean => secret.holds(secret.has(key) ? key : legacy);
  const [certificate, key] = [holds('tls.crt', 'certFile'), holds('tls.key', 'keyFile')];
  const [present, missing] = certificate ? ['tls.crt', 'tls.key'] : ['tls.key', 'tls.crt'];
  if (certificate !== key) refuse(say.halfKeyPair({ name, path, present, missing }, client));
  if (isShared && !certificate && !holds('ca.crt', 'caFile')) refuse(say.noCertificates({ path }, client));
}

export function checkProxy(client: Client, reference: Reference | undefined, namespace?: string): void {
  const secret = reference && lookUpSecret(client, reference, namespace);
  if (!secret || secret.isOpaque) return;
  if (!secret.has('address')) refuse(say.noProxyAddress(secret, client));
  if (!secret.holds('address') && has(client, 'sharedSecretReaders')) refuse(say.emptyProxyAddress(secret, client));
}

/** A user name needs a password, and the other way round. */
export function checkBasicAuth(client: Client, secret: Secret): void {
  const isShared = has(client, 'sharedSecretReaders');
  const [user, password] = ['username', 'password'].map((key) => (isShared ? secret.has(key) : secret.holds(key)));
  const [present, missing] = user ? ['username', 'password'] : ['password', 'username'];
  if (user !== password) refuse(say.halfBasicAuth({ name: secret.name, path: secret.path, present, missing }, client));
}
