import { readFileSync } from 'node:fs';
import { brotliDecompressSync } from 'node:zlib';
import { compareText } from '../../../model/kubernetes/plain-data.js';
import { builtinType, resourceTypeOf } from '../../../model/kubernetes/type-lookup.js';

const unpack = (name) => brotliDecompressSync(readFileSync(new URL(`${name}.br`, import.meta.url))).toString();

export const crds = JSON.parse(unpack('schemas.json'));
export const discoveryCases = JSON.parse(unpack('discovery.json'));
export const writeCases = () =>
  unpack('writes.jsonl')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

export function typeOfKind(kind) {
  const crd = crds.find((candidate) => candidate.spec.names.kind === kind);
  return crd ? resourceTypeOf(crd) : builtinType(kind === 'Deployment' ? 'Deployment.apps' : kind);
}

export function deepFreeze(value) {
  if (typeof value === 'object' && value !== null && !Object.isFrozen(value)) {
    Object.values(Object.freeze(value)).forEach(deepFreeze);
  }
  return value;
}

const byFields =
  (...keys) =>
  (a, b) =>
    keys.map((key) => compareText(a[key], b[key])).find(Boolean) ?? 0;

/** Takes out what differs from run to run: identifiers, times, and the order that times give to managedFields. */
export function normalise(object) {
  const copy = JSON.parse(JSON.stringify(object));
  const { metadata } = copy;
  for (const key of ['uid', 'resourceVersion', 'creationTimestamp']) delete metadata[key];
  if (metadata.deletionTimestamp) metadata.deletionTimestamp = 'DELETED';
  for (const entry of metadata.managedFields ?? []) delete entry.time;
  metadata.managedFields?.sort(byFields('manager', 'operation', 'subresource', 'apiVersion'));
  return copy;
}

/** The body to send: a recorded one holds no values of a particular run, so they are taken from the live object. */
export function bodyFor(step, live) {
  const body = structuredClone(step.body);
  const patched = Array.isArray(body) ? body.find(({ path }) => path === '/metadata/managedFields')?.value : undefined;
  for (const entry of patched ?? body?.metadata?.managedFields ?? []) {
    const same = (other) => byFields('manager', 'operation', 'subresource')(entry, other) === 0;
    const time = live?.metadata.managedFields?.find(same)?.time;
    if (time) entry.time = time;
  }
  if (body?.metadata?.deletionTimestamp === 'DELETED')
    body.metadata.deletionTimestamp = live?.metadata.deletionTimestamp;
  if (step.stale) body.metadata = { ...body.metadata, resourceVersion: '1' };
  else if (step.op === 'update' && live) body.metadata.resourceVersion = live.metadata.resourceVersion;
  return deepFreeze(body);
}

function failure({ code, reason, message, details }) {
  const causes = details?.causes ?? [];
  const conflicts = causes
    .filter((cause) => cause.reason === 'FieldManagerConflict')
    .map((cause) => ({ manager: cause.message.split('"')[1], field: cause.field }))
    .sort(byFields('manager', 'field'));
  if (conflicts.length > 0) return { reason, message, conflicts };
  if (code === 500) return { message };
  const named = causes.map((cause) => ({ field: cause.field, reason: cause.reason })).sort(byFields('field', 'reason'));
  return { reason, ...(named.length > 0 && { causes: named }) };
}

/** A reply, and the reads before and after it, in the form of a step's `expect`. */
export function outcome(step, { code, body }, before, after) {
  const changed = before?.metadata.resourceVersion !== after?.metadata.resourceVersion;
  if (code >= 400) return { code, changed, ...failure(body) };
  return {
    code,
    changed,
    ...(body.kind !== 'Status' && { object: normalise(body) }),
    ...(body.kind === 'Scale' && after && !step.dryRun && { stored: normalise(after) }),
    ...(before && !after && { gone: true }),
  };
}

/** Plays a case on `{ get(), send(step, body) }`, and gives the actual and the expected outcome of each step. */
export function play({ steps }, server) {
  const actual = steps.map((step) => {
    const before = server.get();
    const result = outcome(step, server.send(step, bodyFor(step, before)), before, server.get());
    return step.expect.clockSensitive ? { ...result, changed: step.expect.changed, clockSensitive: true } : result;
  });
  return { actual, expected: steps.map((step) => step.expect) };
}
