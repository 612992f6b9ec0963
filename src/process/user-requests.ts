// The timeline's requests, as kubectl and flux send them.
import { REQUESTED_AT } from '../../model/flux/common/reconcile.js';
import { clientSideApplyRequest } from '../../model/kubernetes/client-side-apply.js';
import { type KubeObject, keyOf, type ObjectKey, parseKey } from '../../model/kubernetes/object.js';
import type { ResourceType } from '../../model/kubernetes/resource-type.js';
import { strictDecodingError } from '../../model/kubernetes/server/request-body.js';
import type { WriteRequest } from '../../model/kubernetes/write-request.js';
import type { Action } from '../../model/world/action.js';
import type { Caller, LiveCluster } from './cluster.js';

/** A text is a refusal. */
type Request = Omit<WriteRequest, 'name' | 'namespace'> | string;

/** Gives the server's refusal, if there is one. */
export function send(
  cluster: LiveCluster,
  caller: Caller,
  key: ObjectKey,
  requestFor: (type: ResourceType, live: KubeObject | null) => Request,
  apiVersion?: string,
): string | undefined {
  const { kind, group, namespace, name } = parseKey(key);
  const type = cluster.typeAt(key, apiVersion);
  if (!type)
    return `no matches for kind "${kind}" in version "${apiVersion ?? group}"; apply its CustomResourceDefinition first`;
  const request = requestFor(type, cluster.objects.get(key) ?? null);
  if (typeof request === 'string') return request;
  const { code, body } = cluster.as(caller, () =>
    cluster.submit(type, { ...request, name, namespace: namespace || undefined }),
  );
  cluster.runControllers();
  return code < 300 ? undefined : String(body.message);
}

function manifestRequest(
  action: Action & { readonly type: 'apply' | 'replace' },
  manifest: KubeObject,
  type: ResourceType,
  live: KubeObject | null,
): Request {
  const { manager } = action;
  if (action.type === 'apply' && !action.clientSide)
    return { verb: 'apply', body: manifest, manager: manager ?? 'kubectl', force: action.force };
  const unknown = strictDecodingError(type, manifest);
  if (unknown) return unknown;
  if (action.type === 'apply')
    return clientSideApplyRequest(type, live, manifest, manager ?? 'kubectl-client-side-apply');
  const metadata = { ...manifest.metadata, resourceVersion: live?.metadata.resourceVersion };
  return { verb: 'update', body: { ...manifest, metadata }, manager: manager ?? 'kubectl-replace' };
}

export const USER: Caller = { name: 'user' };

/** Sends an action's requests, and gives each one's refusal or undefined. `count` tells one request to reconcile from the next. */
export function requestAsUser(cluster: LiveCluster, action: Action, count: number): (string | undefined)[] {
  const to = (key: ObjectKey, request: Request, apiVersion?: string) => [
    send(cluster, USER, key, () => request, apiVersion),
  ];
  const asFlux = (body: WriteRequest['body']): Request => ({ verb: 'mergePatch', body, manager: 'flux' });
  switch (action.type) {
    case 'apply':
    case 'replace':
      return action.manifests.map((each) =>
        send(cluster, USER, keyOf(each), (type, live) => manifestRequest(action, each, type, live), each.apiVersion),
      );
    case 'patch': {
      const { object, json, merge, manager = 'kubectl-patch', apiVersion } = action;
      const subresource = action.subresource as WriteRequest['subresource'];
      return to(
        object,
        { verb: json ? 'jsonPatch' : 'mergePatch', body: json ?? merge, manager, subresource },
        apiVersion,
      );
    }
    case 'delete':
      return to(action.object, { verb: 'delete' });
    case 'reconcile':
      if (cluster.objects.get(action.object)?.spec?.suspend === true) return ['resource is suspended'];
      return to(action.object, asFlux({ metadata: { annotations: { [REQUESTED_AT]: `request-${count}` } } }));
    case 'suspend':
    case 'resume':
      return to(action.object, asFlux({ spec: { suspend: action.type === 'suspend' || null } }));
    default:
      return [];
  }
}
