// The client's REST mapper, which remembers a kind after its CRD has gone. Source: controller-runtime v0.19.0,
// pkg/client/apiutil/restmapper.go; fluxcd/pkg runtime/client/impersonator.go, which builds a new one for each reconcile.
import { serving } from '../../kubernetes/cluster/server.js';
import { type ObjectKey, parseKey } from '../../kubernetes/object.js';
import type { Account } from '../../kubernetes/workloads/access.js';
import { readCell, writeCell } from '../../runtime/cell.js';
import { type Client, fail } from '../../runtime/client.js';

/** Kept for each Kustomization, so that unrelated ones share no state. */
const addressOf = (client: Client, kind: string): string => `mapping ${client.process.name} ${client.key} ${kind}`;

export function rememberMapping(client: Client, key: ObjectKey): void {
  const { groupKind } = parseKey(key);
  if (client.world.awaitedCrd(groupKind) && serving(client, groupKind).served) {
    writeCell(client.tx, addressOf(client, groupKind), true);
  }
}

/** A remembered kind that is no longer served gives NotFound, which pruning accepts. An unknown one is an error. */
export function requireMapping(client: Client, account: Account | undefined, key: ObjectKey, version: string): void {
  const { groupKind, group, kind } = parseKey(key);
  if (!client.world.awaitedCrd(groupKind) || serving(client, groupKind).served) return;
  if (!account && readCell(client.tx, addressOf(client, groupKind))) return;
  fail({ reason: 'NoKindMatch', message: `no matches for kind "${kind}" in version "${group}/${version}"` });
}
