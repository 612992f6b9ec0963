// Source: helm/helm v3.16.1 and v4.2.2 pkg/kube/client.go.

import { threeWayPatch } from '../../kubernetes/client-side-apply.js';
import { typeOf, type Write } from '../../kubernetes/cluster/server.js';
import { fieldsOf, holding } from '../../kubernetes/fields/entries.js';
import { union } from '../../kubernetes/fields/field-set.js';
import { type KubeObject, keyOf, type ObjectKey, parseApiVersion, parseKey } from '../../kubernetes/object.js';
import { isEmpty } from '../../kubernetes/plain-data.js';
import { ANY } from '../../kubernetes/schema/schema.js';
import { type Client, fail } from '../../runtime/client.js';
import type { Manifests } from '../../world/action.js';
import { attempt, failureIn, rewording, wrapping } from '../common/calls.js';
import type { HelmClient } from './helm-client.js';
import { library } from './messages.js';
import { isKept } from './render.js';

export interface UpdateOptions {
  readonly method: 'patch' | 'replace' | 'apply';
  /** A server-side apply first takes over what Helm wrote client-side. */
  readonly takesOverFields: boolean;
  /** The patch of a custom resource looks at the cluster too. */
  readonly mergesCustomResources: boolean;
}

export type Outcome = { readonly created: readonly ObjectKey[]; readonly error?: string };
type Versions = { readonly last: KubeObject; readonly wanted: KubeObject; readonly live: KubeObject };

const isHelm4 = ({ settings }: Client): boolean => settings.behaviours.helm4Defaults === true;

/** How Helm joins the errors of requests that it makes side by side. */
export function errorList(client: Client, errors: readonly string[]): string {
  if (isHelm4(client)) return errors.join('\n');
  const count = errors.length === 1 ? '1 error' : `${errors.length} errors`;
  return library.errorList({ count, errors: errors.join('\n\t* ') }, client);
}

export function applyObject(helm: HelmClient, body: KubeObject, force: boolean): void {
  const subject = { ...parseKey(keyOf(body)), ...parseApiVersion(body.apiVersion) };
  rewording(
    ({ code, message: error }) =>
      code === 409 ? library.applyConflict({ ...subject, error }) : library.apply({ ...subject, error }, helm.client),
    () => helm.write(keyOf(body), { verb: 'apply', body, force }),
  );
}

function createObject(helm: HelmClient, serverSide: boolean, body: KubeObject, force: boolean): void {
  if (serverSide) applyObject(helm, body, force);
  else helm.write(keyOf(body), { verb: 'create', body });
}

/** Tries each object, whatever became of the others. Returns the error, if any. */
export function createObjects(helm: HelmClient, serverSide: boolean, manifests: Manifests): string | undefined {
  const errors = manifests.flatMap(
    (body) => failureIn(() => createObject(helm, serverSide, body, false))?.message ?? [],
  );
  return errors.length > 0 ? errorList(helm.client, errors) : undefined;
}

/** Source: client-go v0.36.2 util/csaupgrade. */
function takeOverFields(helm: HelmClient, live: KubeObject): void {
  const all = live.metadata.managedFields ?? [];
  const own = all.filter(({ manager, subresource }) => manager === helm.client.process.name && !subresource);
  const updated = own.find(({ operation }) => operation === 'Update');
  if (!updated) return;
  const applied = own.find(({ operation }) => operation === 'Apply') ?? { ...updated, operation: 'Apply' as const };
  const merged = holding(applied, union(fieldsOf(applied), fieldsOf(updated)));
  const value = [...all.filter((entry) => !own.includes(entry)), merged];
  const body = [{ op: 'replace', path: '/metadata/managedFields', value }];
  helm.write(keyOf(live), { verb: 'jsonPatch', body, apiVersion: live.apiVersion });
}

function patchOf(helm: HelmClient, options: UpdateOptions, { last, wanted, live }: Versions): Write | undefined {
  if (options.method === 'replace') {
    const metadata = { ...wanted.metadata, resourceVersion: live.metadata.resourceVersion };
    return { verb: 'update', body: { ...wanted, metadata } };
  }
  const { custom, schema } = typeOf(helm.client, keyOf(wanted), wanted.apiVersion);
  // For a custom resource Helm compares the two manifests, and never looks at the cluster.
  const isBlind = custom && !options.mergesCustomResources;
  const body = threeWayPatch(custom ? ANY : schema, { last, wanted, live: isBlind ? last : live });
  if (isEmpty(body)) return undefined;
  return { verb: custom ? 'mergePatch' : 'strategicPatch', body, apiVersion: wanted.apiVersion };
}

function updateObject(helm: HelmClient, options: UpdateOptions, versions: Versions): void {
  const key = keyOf(versions.wanted);
  if (options.method === 'apply') {
    if (options.takesOverFields) takeOverFields(helm, versions.live);
    applyObject(helm, versions.wanted, true);
    return;
  }
  const write = patchOf(helm, options, versions);
  if (write) wrapping(helm.client, library[options.method], parseKey(key), () => helm.write(key, write));
}

/** What Helm 4 takes for the last manifest of an object that was in none. Helm 3 gives up. */
function baselineOf(helm: HelmClient, live: KubeObject): KubeObject {
  if (!isHelm4(helm.client)) fail({ message: library.notInRevision(parseKey(keyOf(live)), helm.client) });
  const { name, namespace, labels, annotations } = live.metadata;
  return { ...live, status: undefined, metadata: { name, namespace, labels, annotations } };
}

/** Helm 3 only logs a refused delete, and leaves the object behind. */
function prune(helm: HelmClient, keys: readonly ObjectKey[]): string[] {
  return keys.flatMap((key) => {
    const found = attempt(() => helm.get(key));
    if (found.failure || !found.value || isKept(found.value)) return [];
    const [error] = deleteObjects(helm, [key]);
    return error && isHelm4(helm.client) ? [library.pruneFailed({ ...parseKey(key), error }, helm.client)] : [];
  });
}

/**
 * Brings the cluster from one revision's objects to another's. A failed update lets the others go on, a failed create
 * ends it all, and nothing is removed unless all else succeeded.
 */
export function updateObjects(helm: HelmClient, from: Manifests, to: Manifests, options: UpdateOptions): Outcome {
  const previous = new Map(from.map((manifest) => [keyOf(manifest), manifest]));
  const created: ObjectKey[] = [];
  const errors: string[] = [];
  const fatal = failureIn(() => {
    for (const wanted of to) {
      const key = keyOf(wanted);
      const live = wrapping(helm.client, library.objectUnreadable, {}, () => helm.get(key));
      if (live) {
        const last = previous.get(key) ?? baselineOf(helm, live);
        const failure = failureIn(() => updateObject(helm, options, { last, wanted, live }));
        if (failure) errors.push(failure.message);
      } else {
        created.push(key);
        const create = (): void => createObject(helm, options.method === 'apply', wanted, true);
        wrapping(helm.client, library.createFailed, {}, create);
      }
      previous.delete(key);
    }
  });
  if (fatal) return { created, error: fatal.message };
  if (errors.length === 0) errors.push(...prune(helm, [...previous.keys()]));
  return { created, error: errors.length > 0 ? errors.join(' && ') : undefined };
}

/** The messages of the deletes that were refused. */
export function deleteObjects(helm: HelmClient, keys: readonly ObjectKey[], propagation = 'background'): string[] {
  const body = { propagationPolicy: propagation.replace(/^./, (first) => first.toUpperCase()) };
  return keys.flatMap((key) => {
    const failure = failureIn(() => helm.write(key, { verb: 'delete', body }));
    return failure && failure.code !== 404 ? [failure.message] : [];
  });
}
