import fc from 'fast-check';
import { clientSideApplyRequest } from '../../model/kubernetes/client-side-apply.js';
import { groupKindOf } from '../../model/kubernetes/object.js';
import { mergePatch } from '../../model/kubernetes/patch/merge-patch.js';
import { builtinType, resourceTypeOf } from '../../model/kubernetes/type-lookup.js';
import { PATCH_TYPES } from '../../model/kubernetes/write.js';
import { valuesFor } from './schemas.js';
import { metadata } from './targets.js';

const sometimes = (odds, ...values) =>
  fc.oneof({ arbitrary: fc.constant(undefined), weight: odds }, fc.constantFrom(...values));

/** A step says what to do, and `requestFor` turns it into a request given the object as it then is. */
export function stepsFor(target) {
  // A strategic merge patch replaces a budget's selector, which the model merges.
  const strategic =
    target.kind === 'PodDisruptionBudget' ? [] : ['clientSide', target.crd ? 'mergePatch' : 'strategicPatch'];
  const patches = ['mergePatch', 'jsonPatch', ...strategic];
  const step = fc.record(
    {
      op: fc.constantFrom(...Array(7).fill('apply'), ...patches, 'update', 'update', 'replace', 'create', 'delete'),
      manager: fc.constantFrom('alpha', 'beta', 'alpha', 'beta', 'kubectl'),
      apiVersion: fc.constantFrom(...target.apiVersions),
      content: target.content ?? valuesFor(target.schema),
      metadata: fc.oneof(fc.constant({}), valuesFor(metadata)),
      force: fc.boolean(),
      dryRun: sometimes(12, true),
      subresource: sometimes(3, ...target.subresources, undefined),
      quirk: sometimes(
        3,
        'stale',
        'unversioned',
        'erase',
        'emptyList',
        'omit',
        'rename',
        'age',
        'age',
        'Orphan',
        'Foreground',
        'Background',
      ),
      pick: fc.nat(200),
    },
    { noNullPrototype: true },
  );
  // Some steps send again what an earlier one sent, since writes that change nothing have rules of their own.
  const repeated = (steps) =>
    steps.map((each, index) =>
      each.pick % 7 === 3 && index > 0 ? { ...steps[each.pick % index], quirk: undefined } : each,
    );
  return fc.array(step, { minLength: 1, maxLength: 14, size: 'max' }).map(repeated);
}

const isObject = (value) => typeof value === 'object' && value !== null && !Array.isArray(value);

function pointers(value, prefix) {
  const below =
    typeof value === 'object' && value !== null ? Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)) : [];
  return below.flatMap(([key, child]) => {
    const path = `${prefix}/${key.replaceAll('/', '~1')}`;
    return [{ path, value: child }, ...pointers(child, path)];
  });
}

const editable = ({ apiVersion: _, kind: __, metadata: meta = {}, ...content } = {}) =>
  pointers({ ...content, metadata: { labels: meta.labels, finalizers: meta.finalizers } }, '').filter(
    ({ path, value }) => path !== '/metadata' && value !== undefined,
  );

function jsonPatchFor({ pick }, manifest, live) {
  const op = ['remove', 'add', 'replace', 'remove', 'test'][pick % 5];
  const choices = editable(op === 'remove' ? live : manifest);
  const { path, value } = choices[Math.floor(pick / 5) % choices.length] ?? { path: '/missing', value: 1 };
  return [op === 'remove' ? { op, path } : { op, path, value }];
}

function entriesFor({ quirk, pick }, entries) {
  if (quirk === 'rename') return entries?.map((entry) => ({ ...entry, manager: 'alpha' }));
  if (quirk === 'age')
    return entries?.map((entry, index) => ({ ...entry, time: `2020-01-01T00:00:0${(pick + index) % 3}Z` }));
  return { erase: [{}], emptyList: [], omit: null }[quirk] ?? (quirk === 'omit' ? undefined : entries);
}

function bodyFor(step, manifest, live) {
  const { op, quirk } = step;
  if (op === 'jsonPatch') return jsonPatchFor(step, manifest, live);
  if (op === 'delete') return /^[A-Z]/.test(quirk ?? '') ? { propagationPolicy: quirk } : undefined;
  const whole = op === 'update' || op === 'replace';
  const body = op === 'update' && live && !step.scales ? mergePatch(live, manifest) : manifest;
  const current = whole && quirk !== 'unversioned' ? live?.metadata.resourceVersion : undefined;
  const resourceVersion = quirk === 'stale' && op !== 'create' ? '1' : current;
  const sendsEntries = op === 'update' || (op === 'mergePatch' && quirk);
  const managedFields = sendsEntries && !step.scales ? entriesFor(step, live?.metadata.managedFields) : undefined;
  return { ...body, metadata: { ...body.metadata, resourceVersion, managedFields } };
}

export function pathOf({ plural, clusterScoped }, apiVersion, name = '') {
  const root = apiVersion.includes('/') ? '/apis' : '/api';
  return `${root}/${apiVersion}${clusterScoped ? '' : '/namespaces/default'}/${plural}${name && `/${name}`}`;
}

export function requestFor(target, name, drawn, live) {
  // Most steps on an absent object would only show a 404, so three in four of them create it instead.
  const creates = !live && drawn.pick % 4 > 0;
  const step = { ...drawn, ...(creates && { op: drawn.op === 'apply' ? 'apply' : 'create', subresource: undefined }) };
  // With a propagation policy, the real server puts a Namespace's finalizers in random order.
  if (step.op === 'delete' && target.kind === 'Namespace') step.quirk = undefined;
  // Without one, it orphans a Job's pods.
  if (step.op === 'delete' && target.kind === 'Job') step.quirk = 'Background';
  const { apiVersion, manager, dryRun } = step;
  const subresource = ['create', 'delete', 'clientSide'].includes(step.op) ? undefined : step.subresource;
  const scales = subresource === 'scale';
  const manifest = scales
    ? { apiVersion: 'autoscaling/v1', kind: 'Scale', metadata: { name }, spec: { replicas: step.pick % 3 } }
    : {
        apiVersion,
        kind: target.kind,
        ...(isObject(step.content) && step.content),
        metadata: { ...(isObject(step.metadata) && step.metadata), name },
      };
  const type = target.crd ? resourceTypeOf(target.crd) : builtinType(groupKindOf({ apiVersion, kind: target.kind }));
  const { verb, body } =
    step.op === 'clientSide'
      ? clientSideApplyRequest(type, live ?? null, manifest, manager)
      : {
          verb: step.op,
          body: bodyFor({ ...step, scales }, manifest, scales && step.op === 'jsonPatch' ? manifest : live),
        };
  const query = `fieldManager=${manager}${verb === 'apply' && step.force ? '&force=true' : ''}${dryRun ? '&dryRun=All' : ''}`;
  return {
    method: { create: 'POST', update: 'PUT', replace: 'PUT', delete: 'DELETE' }[verb] ?? 'PATCH',
    path: `${pathOf(target, apiVersion, verb === 'create' ? '' : name)}${subresource ? `/${subresource}` : ''}?${query}`,
    contentType: PATCH_TYPES[verb],
    body,
  };
}
