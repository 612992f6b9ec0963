import { firstCounter, nextCounter } from '../../src/engine/counters.js';
import { ModelMistake } from '../../src/engine/errors.js';
import type { Json } from '../../src/engine/json.js';
import { REQUESTED_AT } from '../flux/common/reconcile.js';
import { clientSideApplyRequest } from '../kubernetes/client-side-apply.js';
import { CONVERTED_FROM, strictRefusal } from '../kubernetes/cluster/installed-kinds.js';
import { RELEASE, refusal, requestWrite, setRejection, typeOf, type Write } from '../kubernetes/cluster/server.js';
import { storedObject, type WriteReply } from '../kubernetes/cluster/stored-object.js';
import { freeze, SERVER, thaw } from '../kubernetes/cluster/watch-cache.js';
import { type KubeObject, keyOf, type ObjectKey } from '../kubernetes/object.js';
import { readCell, writeCell } from '../runtime/cell.js';
import type { Cluster, ProcessDefinition } from '../runtime/definition.js';
import { haltProcess, isHalted, restartProcess } from '../runtime/process.js';
import type { Action } from './action.js';
import { installCrds } from './initial-cluster.js';
import { kubectlGet } from './kubectl-get.js';

const USER = { actor: 'user' };

type Handler = (action: Action, cluster: Cluster) => void;
type ActionOf<Type> = Action & { readonly type: Type };

/** kubectl sends one request for each manifest, and controllers run in between. */
export function splitByManifest(action: Action): Action[] {
  if (!('manifests' in action) || action.type === 'publish' || action.manifests.length === 0) return [action];
  return action.manifests.map((manifest) => ({ ...action, manifests: [manifest] }));
}

function applyOne(
  cluster: Cluster,
  manifest: KubeObject,
  { manager, clientSide, force }: ActionOf<'apply'>,
): WriteReply {
  const key = keyOf(manifest);
  if (!clientSide)
    return requestWrite(cluster, USER, key, { verb: 'apply', body: manifest, manager: manager ?? 'kubectl', force });
  const unknown = strictRefusal(cluster, manifest);
  if (unknown) return refusal(400, unknown, 'BadRequest');
  const type = typeOf(cluster, key, manifest.apiVersion);
  const live = storedObject(cluster.tx, key);
  const request = clientSideApplyRequest(type, live, manifest, manager ?? 'kubectl-client-side-apply');
  return requestWrite(cluster, USER, key, { ...request, apiVersion: manifest.apiVersion });
}

function replaceOne(cluster: Cluster, manifest: KubeObject, manager = 'kubectl-replace'): WriteReply {
  const key = keyOf(manifest);
  const unknown = strictRefusal(cluster, manifest);
  if (unknown) return refusal(400, unknown, 'BadRequest');
  const resourceVersion = storedObject(cluster.tx, key)?.metadata.resourceVersion;
  const body = { ...manifest, metadata: { ...manifest.metadata, resourceVersion } };
  return requestWrite(cluster, USER, key, { verb: 'update', body, manager });
}

function patch(
  cluster: Cluster,
  { object, manager, merge, json, subresource, apiVersion }: ActionOf<'patch'>,
): WriteReply {
  return requestWrite(cluster, USER, object, {
    verb: json === undefined ? 'mergePatch' : 'jsonPatch',
    body: json ?? merge,
    manager: manager ?? 'kubectl-patch',
    subresource: subresource as Write['subresource'],
    apiVersion,
  });
}

const fluxPatch = (cluster: Cluster, key: ObjectKey, body: Json): WriteReply =>
  requestWrite(cluster, USER, key, { verb: 'mergePatch', body, manager: 'flux' });

/** Source: flux2 v2.0.0-rc.5, cmd/flux/reconcile.go. The time that it writes only has to differ from the last. */
function requestReconcile(cluster: Cluster, key: ObjectKey): WriteReply {
  if (storedObject(cluster.tx, key)?.spec?.suspend === true) return refusal(400, 'resource is suspended');
  const last = readCell<number>(cluster.tx, `requested ${key}`);
  const request = last === undefined ? firstCounter(`requested ${key}`) : nextCounter(last);
  writeCell(cluster.tx, `requested ${key}`, request);
  return fluxPatch(cluster, key, { metadata: { annotations: { [REQUESTED_AT]: `request-${request}` } } });
}

function replicasOf({ world }: Cluster, action: ActionOf<'restart' | 'stop'>): ProcessDefinition[] {
  const replicas = world.processes.filter(({ name, lease }) => [name, lease?.name].includes(action.controller));
  if (replicas.length === 0)
    throw new ModelMistake(`there is no controller named '${action.controller}' to ${action.type}`);
  return replicas;
}

/** Carries out one part of an action. Returns the server's reply, if it is a request. */
export function perform(cluster: Cluster, action: Action): WriteReply | undefined {
  const { tx, world } = cluster;
  switch (action.type) {
    case 'apply':
      return action.manifests.map((manifest) => applyOne(cluster, manifest, action)).at(-1);
    case 'replace':
      return action.manifests.map((manifest) => replaceOne(cluster, manifest, action.manager)).at(-1);
    case 'patch':
      return patch(cluster, action);
    case 'delete':
      return requestWrite(cluster, USER, action.object, { verb: 'delete' });
    case 'reconcile':
      return requestReconcile(cluster, action.object);
    case 'suspend':
    case 'resume':
      return fluxPatch(cluster, action.object, { spec: { suspend: action.type === 'suspend' || null } });
    case 'restart':
      for (const process of replicasOf(cluster, action)) restartProcess(cluster, process, action);
      break;
    case 'stop':
      for (const process of replicasOf(cluster, action))
        haltProcess(cluster, process, action.keepStorage, action.because);
      break;
    case 'upgrade':
      if (action.converts) writeCell(tx, CONVERTED_FROM, readCell<string>(tx, RELEASE) ?? world.scenario.flux);
      writeCell(tx, RELEASE, action.flux);
      installCrds(cluster, action.flux);
      for (const process of world.processes) {
        const isFlux = world.models.some((model) => model.processes?.includes(process) && !model.isUsers);
        if (isFlux) restartProcess(cluster, process, action);
      }
      break;
    case 'stall':
      freeze(cluster, action.controller ?? SERVER, action.kind);
      break;
    case 'reject':
      setRejection(cluster, action.rule, true);
      break;
    case 'kubectlGet':
      kubectlGet(action, cluster);
      break;
    default:
      for (const { actions } of world.models) (actions?.[action.type] as Handler | undefined)?.(action, cluster);
  }
  return undefined;
}

/** Ends a `stall`, a `reject` or a `stop`. */
export function undo(cluster: Cluster, action: Action): void {
  if (action.type === 'stall') thaw(cluster, action.controller ?? SERVER, action.kind);
  if (action.type === 'reject') setRejection(cluster, action.rule, false);
  for (const stopped of action.type === 'stop' ? replicasOf(cluster, action) : [])
    if (isHalted(cluster.tx, stopped)) restartProcess(cluster, stopped);
}
