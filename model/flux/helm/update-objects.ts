import { threeWayPatch } from '../../kubernetes/client-side-apply.js';
import { typeOf, type Write } from '../../kubernetes/cluster/server.js';
import { type KubeObject, keyOf, type ObjectKey, parseKey } from '../../kubernetes/object.js';
import { isEmpty } from '../../kubernetes/plain-data.js';
import { ANY } from '../../kubernetes/schema/schema.js';
import type { Manifests } from '../../world/action.js';
import { failureIn, wrapping } from '../common/calls.js';
import type { HelmClient } from './helm-client.js';
import { library } from './messages.js';
import { isKept } from './render.js';

export type Method = 'patch' | 'replace' | 'apply';

interface Versions {
  readonly last: KubeObject | undefined;
  readonly wanted: KubeObject;
  readonly live: KubeObject;
}

function updateOf(helm: HelmClient, method: Method, { last, wanted, live }: Versions): Write | undefined {
  if (method === 'apply') return { verb: 'apply', body: wanted, force: true };
  if (method === 'replace') {
    const metadata = { ...wanted.metadata, resourceVersion: live.metadata.resourceVersion };
    return { verb: 'update', body: { ...wanted, metadata } };
  }
  const { custom, schema } = typeOf(helm.client, keyOf(wanted), wanted.apiVersion);
  // For a custom resource Helm compares the two manifests, and never looks at the cluster.
  const body = threeWayPatch(custom ? ANY : schema, { last: last ?? {}, wanted, live: (custom && last) || live });
  if (isEmpty(body)) return undefined;
  return { verb: custom ? 'mergePatch' : 'strategicPatch', body, apiVersion: wanted.apiVersion };
}

/** Brings the cluster from one revision's objects to another's. Nothing is removed unless all else succeeded. */
export function updateObjects(
  helm: HelmClient,
  method: Method,
  from: Manifests,
  to: Manifests,
): { created: ObjectKey[]; errors: string[] } {
  const previous = new Map(from.map((manifest) => [keyOf(manifest), manifest]));
  const created: ObjectKey[] = [];
  const errors = to.flatMap((wanted) => {
    const key = keyOf(wanted);
    const last = previous.get(key);
    const failure = failureIn(() => {
      const live = helm.get(key);
      if (live) {
        return wrapping(helm.client, library[method], parseKey(key), () => {
          const write = updateOf(helm, method, { last, wanted, live });
          return write && helm.write(key, write);
        });
      }
      created.push(key);
      const create = (): unknown => helm.write(key, { verb: method === 'apply' ? 'apply' : 'create', body: wanted });
      return from.length > 0 ? wrapping(helm.client, library.createFailed, {}, create) : create();
    });
    previous.delete(key);
    return failure ? [failure.message] : [];
  });
  for (const key of errors.length === 0 ? previous.keys() : []) {
    // A refused delete is only logged, and the object is left behind.
    failureIn(() => {
      const live = helm.get(key);
      if (live && !isKept(live)) helm.write(key, { verb: 'delete' });
    });
  }
  return { created, errors };
}

/** The messages of the deletes that were refused. */
export function deleteObjects(helm: HelmClient, keys: readonly ObjectKey[], propagation = 'background'): string[] {
  const body = { propagationPolicy: propagation.replace(/^./, (first) => first.toUpperCase()) };
  return keys.flatMap((key) => {
    const failure = failureIn(() => helm.write(key, { verb: 'delete', body }));
    return failure && failure.code !== 404 ? [failure.message] : [];
  });
}
