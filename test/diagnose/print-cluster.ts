import { stringify } from 'yaml';
import { findRelease } from '../../model/flux/releases.js';
import { artifactOf } from '../../model/flux/source/artifact.js';
import { type KubeObject, type ObjectKey, parseKey } from '../../model/kubernetes/object.js';
import type { Manifests } from '../../model/world/action.js';
import type { Scenario } from '../../model/world/scenario.js';
import { resourceName } from '../../src/diagnose/read/kinds.js';
import { itemsAt } from '../../src/diagnose/read/values.js';
import type { Logged, WatchedRun } from '../../src/diagnose/watch.js';
import { withPlainCounters } from '../../src/engine/counters.js';
import { type Json, jsonEqual } from '../../src/engine/json.js';

const EPOCH = Date.UTC(2026, 0, 1);
const LOG_LINES = 60;
const ALWAYS_LISTED = ['Secret', 'ConfigMap', 'ServiceAccount', 'Namespace', 'GitRepository', 'HelmRepository'];

const stamp = (time: number): string => new Date(EPOCH + time).toISOString().replace(/\.\d+Z/, 'Z');

/** What a user would paste who looked at the cluster at a time: kubectl's and flux's output, and the logs. */
export function printCluster(scenario: Scenario, run: WatchedRun, now: number): string {
  const objects = run.moments.at(-1)?.objects ?? new Map<ObjectKey, KubeObject>();
  const items = [...objects].map(([key, object]) => withPlainCounters(withTimes(run, key, object)));
  const kinds = new Set([...ALWAYS_LISTED, ...items.map(({ kind }) => kind)]);
  const upgrades = scenario.timeline.flatMap(({ at = 0, action }) =>
    action.type === 'upgrade' && at <= now ? action.flux : [],
  );
  const versions = Object.entries(findRelease(upgrades.at(-1) ?? scenario.flux)?.controllers ?? {}).filter(
    ([, version]) => version,
  );
  const deployments = versions.map(([name, version]) => ({
    apiVersion: 'apps/v1',
    kind: 'Deployment',
    metadata: { name, namespace: 'flux-system' },
    spec: {
      template: {
        spec: {
          containers: [
            { args: scenario.controllers[name]?.args, image: `ghcr.io/fluxcd/${name}:v${version}`, name: 'manager' },
          ],
        },
      },
    },
  }));
  return [
    '$ kubectl get deployments -n flux-system -l app.kubernetes.io/part-of=flux -o yaml',
    list(deployments),
    `$ kubectl get ${[...kinds].map(resourceName).join(',')} -A -o yaml --show-managed-fields`,
    list(items),
    '$ kubectl logs -n flux-system -l app.kubernetes.io/part-of=flux',
    ...run.logs.slice(-LOG_LINES).map(logLine),
    ...run.audits.slice(-1),
    '$ date -u',
    new Date(EPOCH + now).toUTCString(),
  ].join('\n');
}

/** The manifests at the head of each Git remote. No output of kubectl shows what they have dropped. */
export function printGit({ remotes, timeline }: Scenario): string {
  const commits = timeline.flatMap(({ action }) => (action.type === 'commit' ? [action.files] : []));
  const files: Record<string, Manifests | null> = Object.assign(
    {},
    ...Object.values(remotes).map(({ files }) => files),
    ...commits,
  );
  const manifests = Object.values(files).flatMap((content) => content ?? []);
  return `\n\nIn Git:\n${manifests.map((manifest) => stringify(manifest, { aliasDuplicateObjects: false })).join('---\n')}`;
}

function list(items: readonly unknown[]): string {
  const options = { indentSeq: false, sortMapEntries: true, aliasDuplicateObjects: false, compat: 'yaml-1.1' };
  return stringify({ apiVersion: 'v1', items, kind: 'List' }, options);
}

/** The models keep no times, so these are read off the run. */
function withTimes({ moments }: WatchedRun, key: ObjectKey, object: KubeObject): KubeObject {
  const since = (part: (seen: KubeObject | undefined) => Json | undefined): string => {
    const changed = moments.findLastIndex(({ objects }) => !jsonEqual(part(objects.get(key)), part(object)));
    return stamp(moments[changed + 1]?.time ?? 0);
  };
  const entries = object.metadata.managedFields;
  const managedFields = entries?.map((entry) => ({
    ...entry,
    time: since((seen) =>
      entries.length === 1
        ? seen
        : seen?.metadata.managedFields?.find(
            ({ manager, subresource }) => manager === entry.manager && subresource === entry.subresource,
          ),
    ),
  }));
  const metadata = {
    ...object.metadata,
    managedFields,
    creationTimestamp: since((seen) => seen !== undefined),
    deletionTimestamp: object.metadata.deletionTimestamp && since((seen) => seen?.metadata.deletionTimestamp),
  };
  const conditions = itemsAt(object, 'status', 'conditions').map((condition) => ({
    ...condition,
    lastTransitionTime: since((seen) => {
      const same = itemsAt(seen, 'status', 'conditions').find(({ type }) => type === condition.type);
      return [same?.status ?? null, same?.message ?? null];
    }),
  }));
  const stored = artifactOf(object);
  const artifact = stored && { ...stored, lastUpdateTime: since((seen) => artifactOf(seen)?.digest) };
  return {
    ...object,
    metadata,
    ...(conditions.length > 0 ? { status: { ...object.status, artifact, conditions } } : {}),
  } as KubeObject;
}

function logLine({ time, object, failed, message, error }: Logged): string {
  const { kind, namespace, name } = parseKey(object ?? '');
  const ts = new Date(EPOCH + time).toISOString();
  return JSON.stringify({
    level: failed ? 'error' : 'info',
    ts,
    msg: message,
    controllerKind: kind,
    namespace,
    name,
    error,
  });
}
