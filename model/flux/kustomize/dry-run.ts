// Source: fluxcd/pkg ssa/v0.76.1 ssa/manager_apply.go, the first loop of ApplyAll; ssa/v0.8.0 and
// ssa/v0.76.1 ssa/manager_diff.go.

import { jsonEqual } from '../../../src/engine/json.js';
import { INTENT } from '../../kubernetes/cluster/projections.js';
import { isServed } from '../../kubernetes/cluster/server.js';
import { storedObject } from '../../kubernetes/cluster/stored-object.js';
import { displayKey, groupKindOf, type KubeObject, keyOf, type ObjectKey, parseKey } from '../../kubernetes/object.js';
import { type Client, type Failure, fail } from '../../runtime/client.js';
import type { Manifests } from '../../world/action.js';
import { attempt, call, rewording } from '../common/calls.js';
import { featureGate } from '../common/process-settings.js';
import { fluxKindOf } from '../kinds.js';
import { optionOf } from '../operator/kinds.js';
import { noteInheritedFields } from './adoption.js';
import { cleanupPatch, migrationPatch } from './cleanup.js';
import { type Context, type Handled, isLeftAlone, type Reconcile } from './context.js';
import { inventoryEntry } from './inventory.js';
import { isMarked } from './keys.js';
import { ssa } from './messages.js';
import { withIgnoredAdopted } from './normalize.js';
import { stageOf } from './order.js';
import { isNamespaced, placed, rememberMapping, writeAs, writeOr } from './requests.js';
import { specOf } from './spec.js';

type StagePlan = Pick<Context, 'handled' | 'changed' | 'pending' | 'awaited'> & {
  /** The awaited object was deleted. The stage starts again once it has gone. */
  readonly recreating?: true;
};
type Recreating = { readonly recreating: ObjectKey };
type Verdict = { readonly entry: Handled; readonly changed?: KubeObject; readonly awaited?: ObjectKey };

/** Reads and dry-runs each object of the next stage. Nothing is applied unless all the dry runs succeed. */
export const dryRunStage = call((reconcile: Reconcile & { pending: Manifests }, client): StagePlan => {
  const stages = reconcile.pending.map((manifest) => stageOf(keyOf(manifest), reconcile.settings));
  const verdicts: Verdict[] = [];
  for (const manifest of reconcile.pending.filter((_, index) => stages[index] === stages[0])) {
    const verdict = client.tx.through(INTENT, () => examine(client, reconcile, manifest));
    if ('recreating' in verdict) return { recreating: true, awaited: [verdict.recreating] };
    verdicts.push(verdict);
  }
  return {
    handled: verdicts.map(({ entry }) => entry),
    changed: verdicts.flatMap(({ changed }) => changed ?? []),
    pending: reconcile.pending.filter((_, index) => stages[index] !== stages[0]),
    awaited: verdicts.flatMap(({ awaited }) => awaited ?? []),
  };
});

function examine(client: Client, reconcile: Reconcile, written: KubeObject): Verdict | Recreating {
  const { behaviours } = reconcile.settings;
  const manifest = placed(client, written);
  const key = keyOf(manifest);
  const reword = (failure: Failure): string => dryRunMessage(key, failure, reconcile);
  if (!isServed(client, manifest)) {
    const { controller, groupKind = '' } = fluxKindOf(manifest) ?? {};
    if (controller && client.world.scenario.absentKinds?.includes(groupKind))
      client.cause(`${controller}, which brings that kind, is not among the components of Flux that are installed.`);
    const message = `no matches for kind "${manifest.kind}" in version "${manifest.apiVersion}"`;
    fail({ message: reword({ reason: 'NoKindMatch', message }) });
  }
  if (isNamespaced(client, manifest) && !manifest.metadata.namespace) {
    fail({ message: reword({ code: 404, message: 'the server could not find the requested resource' }) });
  }
  const live = rewording(reword, () => client.inspect(key)) ?? undefined;
  rememberMapping(client, manifest);
  const isAwaited = ['definitions', 'classes'].includes(stageOf(key, reconcile.settings));
  const isGoing = live?.metadata.deletionTimestamp !== undefined;
  if (isSkipped(manifest, live, reconcile)) {
    const recorded = behaviours.skippedObjectsLeaveInventory ? keyOf(written) : key;
    if (recorded !== key) {
      const text = `When it is skipped, it is taken for ${displayKey(recorded)}, so its real inventory entry counts as stale and is pruned.`;
      client.note({ kind: 'cause', object: key, text });
    }
    // The wait after a stage covers what was skipped too.
    const awaited = isAwaited && (!live || isGoing) ? key : undefined;
    return { entry: { ...inventoryEntry(recorded, manifest.apiVersion), skipped: true }, awaited };
  }
  const tolerating = (object: KubeObject) => (live ? withIgnoredAdopted(object, live, reconcile.object) : object);
  const migrated = live !== undefined && migrate(client, reconcile, live, manifest.apiVersion);
  const answer = attempt(() =>
    writeAs(client, reconcile, key, { verb: 'apply', body: manifest, force: true, dryRun: true }),
  );
  if (answer.failure) {
    const recreates = live && mustRecreate(answer.failure, [manifest, live], reconcile);
    return recreates ? deleteToRecreate(client, reconcile, key) : fail({ message: reword(answer.failure) });
  }
  const cleaned = live !== undefined && cleanUp(client, reconcile, manifest, live);
  if (live) noteInheritedFields(client, manifest, storedObject(client.tx, key) ?? live);
  const differs =
    !live ||
    migrated ||
    cleaned ||
    hasDrifted(live, tolerating(answer.value), behaviours.metadataRemovalIsNoDrift === true);
  const sought = behaviours.waitsForDefinitionsAsWritten ? keyOf(written) : key;
  const unusable = isAwaited && (sought !== key || isGoing);
  return {
    entry: inventoryEntry(key, manifest.apiVersion),
    changed: differs ? tolerating(manifest) : undefined,
    awaited: unusable ? sought : undefined,
  };
}

function dryRunMessage(key: ObjectKey, { code, reason, message }: Failure, at: Reconcile): string {
  const values = { object: displayKey(key), reason, error: message };
  if (reason === 'NoKindMatch') return ssa.dryRunFailed(values, at);
  if (code !== 404) return (reason ? ssa.dryRunRefused : ssa.dryRunFailed)(values, at);
  const namesNamespace = at.settings.behaviours.typedDryRunErrors && parseKey(key).namespace;
  return (namesNamespace ? ssa.notFound : ssa.noNamespace)(values, at);
}

function isSkipped(manifest: KubeObject, live: KubeObject | undefined, reconcile: Reconcile): boolean {
  const onlyCreates = reconcile.settings.behaviours.ssaPolicyKeys && isMarked(manifest, 'ssa', 'ifnotpresent');
  return (
    isLeftAlone(manifest, reconcile, 'apply') || (!!live && (onlyCreates || isLeftAlone(live, reconcile, 'apply')))
  );
}

function mustRecreate({ code, message }: Failure, versions: Manifests, reconcile: Reconcile): boolean {
  const { behaviours } = reconcile.settings;
  const marked =
    behaviours.forceKey && versions.some((object) => isMarked(object, 'force', 'enabled', reconcile.object));
  const isForced = specOf(reconcile.object).force || optionOf(reconcile.object, 'force') === 'enabled';
  const immutable =
    /is\simmutable|immutable\sfield/.test(message) || (behaviours.forceOnAnyInvalid && (code === 409 || code === 422));
  return Boolean((isForced || marked) && immutable);
}

function deleteToRecreate(client: Client, reconcile: Reconcile, key: ObjectKey): Recreating {
  writeOr(ssa.recreateFailed, client, reconcile, key, { verb: 'delete' });
  if (storedObject(client.tx, key)) {
    client.note({ kind: 'read', ...client.who, object: key });
    client.cause(`It deleted ${displayKey(key)} to create it anew, and waits with no timeout for it to go.`);
  }
  return { recreating: key };
}

function migrate(client: Client, reconcile: Reconcile, live: KubeObject, apiVersion: string): boolean {
  const enabled =
    reconcile.settings.behaviours.migrateApiVersionGate && featureGate(reconcile.settings, 'MigrateAPIVersion');
  // Flux's own kinds are kept in one version, whichever a manifest names.
  if (!enabled || client.world.installedCrd(groupKindOf(live))) return false;
  const body = migrationPatch(live, apiVersion);
  if (body.length === 0) return false;
  writeOr(ssa.migrationFailed, client, reconcile, keyOf(live), { verb: 'jsonPatch', body, apiVersion });
  return true;
}

function cleanUp(client: Client, reconcile: Reconcile, manifest: KubeObject, live: KubeObject): boolean {
  const { behaviours, flags } = reconcile.settings;
  if (!reconcile.cleanup) return false;
  if (behaviours.ssaMergeKey && [manifest, live].some((object) => isMarked(object, 'ssa', 'merge'))) return false;
  const overridden = (behaviours.overrideManagerFlag && flags['override-manager']) || [];
  const current = storedObject(client.tx, keyOf(live)) ?? live;
  const body = cleanupPatch(current, reconcile.cleanup, overridden);
  if (body.length === 0) return false;
  writeOr(ssa.cleanupFailed, client, reconcile, keyOf(live), { verb: 'jsonPatch', body, apiVersion: live.apiVersion });
  return true;
}

/** Whether a dry run's answer differs from the live object. Ownership, finalizers and status are not compared. */
function hasDrifted(live: KubeObject, dryRun: KubeObject, metadataRemovalIsNoDrift: boolean): boolean {
  const metadataDrifted = (['labels', 'annotations'] as const).some((map) => {
    const [before = {}, after = {}] = [live.metadata[map], dryRun.metadata[map]];
    if (!metadataRemovalIsNoDrift) return !jsonEqual(before, after);
    return Object.entries(after).some(([key, value]) => value !== '' && before[key] !== value);
  });
  const ignored = { apiVersion: undefined, metadata: undefined, status: undefined };
  return metadataDrifted || !jsonEqual({ ...live, ...ignored }, { ...dryRun, ...ignored });
}
