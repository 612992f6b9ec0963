// Source: kubernetes/apimachinery v0.34.3, pkg/util/managedfields/scalehandler.go; kubernetes v1.34.3,
// pkg/registry/apps/deployment/storage/storage.go.
import { jsonEqual, valueAt } from '../../src/engine/json.js';
import { defineBuiltin } from './builtin/builtin-type.js';
import { distinct, type Entries, fieldsOf, holding, sameManager, sortEntries } from './fields/entries.js';
import { withEntries } from './fields/field-manager.js';
import { difference, intersection, setOfPaths } from './fields/field-set.js';
import type { KubeObject } from './object.js';
import { withPath } from './plain-data.js';
import type { ResourceType, ScalePaths } from './resource-type.js';
import { always, integer, struct, text } from './schema/go-types.js';
import { typeMeta } from './schema/object-meta.js';
import { badRequest, causes, invalid, type StatusError, serverError } from './status.js';
import { withMetadata } from './store.js';

/** The server's marker, in a Scale, for a custom resource whose replicas are not set. */
const UNSET = -(2 ** 31);
const REPLICAS = setOfPaths(['spec', 'replicas']);

export const scaleType: ResourceType = defineBuiltin({
  apiVersion: 'autoscaling/v1',
  kind: 'Scale',
  plural: 'scale',
  namespaced: true,
  schema: struct({
    ...typeMeta,
    spec: always(struct({ replicas: integer })),
    status: always(struct({ replicas: always(integer), selector: text })),
  }),
  strategy: { ignored: { main: undefined, status: undefined } },
});

export function scaleOf(paths: ScalePaths, object: KubeObject): KubeObject {
  const { name, namespace, uid, resourceVersion, creationTimestamp } = object.metadata;
  const scale = scaleType.decode({
    kind: scaleType.kind,
    apiVersion: scaleType.apiVersion,
    metadata: { name, namespace, uid, resourceVersion, creationTimestamp },
    spec: { replicas: valueAt(object, ...paths.specReplicas) },
    status: { replicas: valueAt(object, ...paths.statusReplicas), selector: paths.selector(object) },
  });
  return scaleType.encode(scale);
}

/** The Scale with an entry for each holder of the replicas. */
export function managedScaleOf(paths: ScalePaths, object: KubeObject): KubeObject {
  const entries = distinct(object.metadata.managedFields)
    .filter((entry) => intersection(setOfPaths(paths.specReplicas), fieldsOf(entry)))
    .map((entry) => holding({ ...entry, apiVersion: scaleType.apiVersion }, REPLICAS));
  const counted = withPath(object, paths.specReplicas, valueAt(object, ...paths.specReplicas) ?? UNSET);
  return withEntries(scaleOf(paths, counted), sortEntries(entries));
}

/** Measured on kube-apiserver 1.34.3: an apply to a custom resource's scale fails if it changes the value. */
export function unconvertibleScale(): StatusError {
  return serverError('request to convert CR to an invalid group/version: autoscaling/v1');
}

export function checkCustomScale(verb: string, current: KubeObject, written: KubeObject): void {
  // Zero replicas are left out of a Scale, so applying zero always counts as a change.
  const shares = written.spec?.replicas && jsonEqual(withEntries(current, undefined), withEntries(written, undefined));
  if (verb === 'apply' && !shares) throw unconvertibleScale();
  if (written.spec?.replicas === UNSET) throw badRequest('the spec replicas field cannot be empty');
}

function parentEntries(paths: ScalePaths, live: KubeObject, scaleEntries: Entries): Entries {
  const replicas = setOfPaths(paths.specReplicas);
  const holders = new Set(scaleEntries.filter((entry) => intersection(REPLICAS, fieldsOf(entry))));
  const kept = distinct(live.metadata.managedFields).flatMap((entry) => {
    if (!intersection(replicas, fieldsOf(entry))) return [entry];
    const stillHolds = scaleEntries.find((other) => sameManager(entry, other));
    if (stillHolds) holders.delete(stillHolds);
    const fields = stillHolds ? fieldsOf(entry) : difference(fieldsOf(entry), replicas);
    return fields ? [holding(entry, fields)] : [];
  });
  // These lose their time. An updater's entry has Scale's apiVersion by now, so it is added as a new manager's.
  const returned = [...holders].map(({ time: _, ...entry }) =>
    holding({ ...entry, apiVersion: live.apiVersion }, replicas),
  );
  return [...kept, ...returned];
}

/** The object with the replicas, and their holders, that a written Scale gives it. */
export function withScale(paths: ScalePaths, live: KubeObject, scale: KubeObject): KubeObject {
  const replicas = Number(scale.spec?.replicas ?? 0);
  if (replicas < 0) {
    throw invalid(scaleType, live.metadata.name, [
      causes.invalid('spec.replicas', replicas, 'must be greater than or equal to 0'),
    ]);
  }
  return withMetadata(withPath(live, paths.specReplicas, replicas), {
    resourceVersion: scale.metadata.resourceVersion ?? live.metadata.resourceVersion,
    managedFields: sortEntries(parentEntries(paths, live, scale.metadata.managedFields ?? [])),
  });
}
