// Source: fluxcd/helm-controller v1.6.1 internal/action/diff.go and internal/diff; fluxcd/pkg ssa/v0.76.1 jsondiff.

import { isJsonObject, type Json, type JsonObject, valueAt } from '../../../src/engine/json.js';
import { goSchemaOf } from '../../kubernetes/builtin/go-structs.js';
import { threeWayPatch } from '../../kubernetes/client-side-apply.js';
import type { Write } from '../../kubernetes/cluster/server.js';
import {
  displayKey,
  type KubeObject,
  keyOf,
  type ObjectKey,
  parseApiVersion,
  parseKey,
} from '../../kubernetes/object.js';
import { asList, asObject, isList, withFields } from '../../kubernetes/plain-data.js';
import { tryDecodeGo, Undecodable } from '../../kubernetes/schema/go-types.js';
import { ANY } from '../../kubernetes/schema/schema.js';
import { unknownFields } from '../../kubernetes/server/request-body.js';
import { type Failure, fail } from '../../runtime/client.js';
import { attempt, rewording } from '../common/calls.js';
import { pathsIgnoredBy } from '../common/installer.js';
import type { HelmClient } from './helm-client.js';
import { jsonDiff } from './json-diff.js';
import { atomic, ssa } from './messages.js';
import { aggregate, movedTo } from './render.js';
import { field } from './spec.js';
import type { Revision } from './storage.js';

const EXCLUSION = 'helm.toolkit.fluxcd.io/driftDetection';

/** `wanted`, but as it is in `live` at the path. */
function keepLive(
  wanted: Json | undefined,
  live: Json | undefined,
  [part, ...rest]: readonly string[],
): Json | undefined {
  if (part === undefined) return live;
  if (isJsonObject(wanted))
    return withFields(wanted, { [part]: keepLive(valueAt(wanted, part), valueAt(live, part), rest) });
  if (!isList(wanted)) return wanted;
  return wanted.flatMap((item, index) => {
    const kept = String(index) === part ? keepLive(item, asList(live)[index], rest) : item;
    return kept === undefined ? [] : [kept];
  });
}

const compared = ({ metadata: { name, labels, annotations }, status: _, ...rest }: KubeObject): JsonObject => ({
  ...rest,
  metadata: { name, labels, annotations },
});

const isExcluded = ({ metadata: { labels, annotations } }: KubeObject): boolean =>
  [labels, annotations].some((map) => map?.[EXCLUSION] === 'disabled');

function ignoredPaths(release: KubeObject, wanted: KubeObject): string[][] {
  const { kind, namespace, name } = parseKey(keyOf(wanted));
  const identity = { ...parseApiVersion(wanted.apiVersion), kind, namespace, name };
  return pathsIgnoredBy(field(release, 'driftDetection', 'ignore'), identity, wanted.metadata);
}

/** The diff sends a built-in kind through its Go type, which drops the fields that a client-side install dropped. */
function normalized(manifest: KubeObject): KubeObject {
  const schema = goSchemaOf(manifest.apiVersion, manifest.kind);
  if (!schema || unknownFields(schema, manifest).length === 0) return manifest;
  const typed = tryDecodeGo(schema, manifest, 'encode');
  return typed instanceof Undecodable ? manifest : withFields(typed as KubeObject, { status: undefined });
}

/** Source: fluxcd/pkg ssa/v0.76.1 errors/errors.go. */
export function dryRunError(key: ObjectKey, { code, reason, message: error }: Failure): string {
  const object = displayKey(key);
  const isTyped = reason && reason !== 'NoKindMatch';
  if (code === 404 && isTyped) return (parseKey(key).namespace ? ssa.notFound : ssa.noNamespace)({ object, error });
  return ssa.dryRunFailed({ object, reason: isTyped ? ` (${reason})` : '', error });
}

/** One object's line in the summary, and the write that would undo its drift. */
export type Drift = { readonly key: ObjectKey; readonly text: string; readonly write?: Write };

function counted({ metadata: before, ...live }: JsonObject, { metadata: after, ...desired }: JsonObject) {
  const inMetadata = jsonDiff({ metadata: before }, { metadata: after }).filter(({ op }) => op !== 'remove');
  const operations = [...inMetadata, ...jsonDiff(live, desired)];
  const count = (op: string): number => operations.filter((operation) => operation.op === op).length;
  return { add: count('add'), replace: count('replace'), remove: count('remove') };
}

/** Found by a dry run of a forced apply. */
function driftOf(helm: HelmClient, release: KubeObject, wanted: KubeObject): Drift[] {
  const key = keyOf(wanted);
  const object = displayKey(key);
  const ignored = ignoredPaths(release, wanted);
  const excluded = [{ key, text: atomic.driftExcluded({ object }) }];
  if (isExcluded(wanted) || ignored.some((path) => path.length === 0)) return excluded;
  const found = helm.get(key);
  if (found && isExcluded(found)) return excluded;
  const answer = rewording(
    (failure) => dryRunError(key, failure),
    () => helm.write(key, { verb: 'apply', body: wanted, force: true, dryRun: true }),
  );
  if (!found) return [{ key, text: atomic.driftRemoved({ object }), write: { verb: 'create', body: wanted } }];
  const live = compared(found);
  const desired = asObject(
    ignored.reduce<Json | undefined>((value, path) => keepLive(value, live, path), compared(answer)),
  );
  const counts = counted(live, desired);
  if (counts.add + counts.replace + counts.remove === 0) return [];
  const body = threeWayPatch(ANY, { last: live, wanted: desired, live });
  return [{ key, text: atomic.driftChanged({ object, ...counts }), write: { verb: 'mergePatch', body } }];
}

/** Empty unless some object has drifted. Objects that can't be compared are an error only if no other has. */
export function driftIn(helm: HelmClient, release: KubeObject, revision: Revision): Drift[] {
  const results = movedTo(revision, revision.namespace).manifests.map((wanted) =>
    attempt(() => driftOf(helm, release, normalized(wanted))),
  );
  const drift = results.flatMap((result) => (result.failure ? [] : result.value));
  if (drift.some(({ write }) => write)) return drift;
  const errors = results.flatMap(({ failure }) => failure?.message ?? []);
  return errors.length > 0 ? fail({ message: aggregate(errors) }) : [];
}
