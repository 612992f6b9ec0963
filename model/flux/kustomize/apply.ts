import { clientSideApplyRequest } from '../../kubernetes/client-side-apply.js';
import { strictRefusal } from '../../kubernetes/cluster/installed-kinds.js';
import { isServed, typeOf } from '../../kubernetes/cluster/server.js';
import { storedObject } from '../../kubernetes/cluster/stored-object.js';
import { displayKey, type KubeObject, keyOf } from '../../kubernetes/object.js';
import { type Client, fail } from '../../runtime/client.js';
import type { Manifests } from '../../world/action.js';
import { call, failureIn } from '../common/calls.js';
import type { Handled, Reconcile } from './context.js';
import { inventoryEntry } from './inventory.js';
import { FIELD_MANAGER } from './keys.js';
import { say, ssa } from './messages.js';
import { placed, rememberMapping, writeAs, writeOr } from './requests.js';
import { specOf } from './spec.js';

type Input = Reconcile & { readonly manifests: Manifests };

/** Source: fluxcd/pkg ssa/v0.76.1 ssa/manager_apply.go, the second loop of ApplyAll. */
export const applyStage = call((reconcile: Input, client): string[] => {
  const changes = reconcile.manifests.map((body) => {
    const key = keyOf(body);
    const action = storedObject(client.tx, key) ? 'configured' : 'created';
    writeOr(ssa.applyFailed, client, reconcile, key, { verb: 'apply', body, force: true });
    return `${displayKey(key)} ${action}`;
  });
  client.log('info', say.serverSideApplied({ changes: changes.join(', ') }));
  return changes;
});

/** kubectl goes on after an error. Source: kustomize-controller v0.14.1 controllers/kustomization_controller.go. */
export const kubectlApply = call((reconcile: Input, client): Handled[] => {
  const errors: string[] = [];
  const handled = reconcile.manifests.map((written) => {
    const manifest = placed(client, written, 'default');
    const failure = failureIn(() => applyClientSide(client, reconcile, manifest));
    if (failure) errors.push(`Error from server (${failure.reason}): ${failure.message}`);
    return inventoryEntry(keyOf(manifest), manifest.apiVersion);
  });
  return errors.length > 0 ? fail({ message: say.kubectlFailed({ errors: errors.join('\n') }, client) }) : handled;
});

function applyClientSide(client: Client, reconcile: Input, manifest: KubeObject): void {
  const key = keyOf(manifest);
  const unmatched = `no matches for kind "${manifest.kind}" in version "${manifest.apiVersion}"`;
  const message = isServed(client, manifest) ? strictRefusal(client, manifest) : unmatched;
  if (message) fail({ message });
  const type = typeOf(client, key, manifest.apiVersion);
  const send = (live: KubeObject | null): unknown => {
    const { verb, body } = clientSideApplyRequest(type, live, manifest, FIELD_MANAGER);
    return writeAs(client, reconcile, key, { verb, body, apiVersion: manifest.apiVersion });
  };
  const live = client.inspect(key);
  rememberMapping(client, manifest);
  const failure = failureIn(() => send(live));
  if (!failure) return;
  if (!live || !specOf(reconcile.object).force || (failure.code !== 409 && failure.code !== 422)) fail(failure);
  writeAs(client, reconcile, key, { verb: 'delete' });
  send(null);
}
