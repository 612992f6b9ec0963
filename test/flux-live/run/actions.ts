import { join } from 'node:path';
import { type KubeObject, keyOf, parseKey } from '../../../model/kubernetes/object.js';
import type { Action } from '../../../model/world/action.js';
import type { ApiResponse } from '../../../src/api/kubernetes.js';
import { requireProgram } from '../../live/real-server.js';
import { objectIn } from '../cluster/api.js';
import { isFlux, mapValues, specsOf } from '../prepare/manifests.js';
import { output } from '../remotes/archives.js';
import type { Remote } from '../remotes/remote.js';
import type { Stage } from './stage.js';

type Of<Type> = Action & { readonly type: Type };

const base64 = (text: string): string => Buffer.from(text).toString('base64');

async function apply(stage: Stage, { manifests, manager, clientSide, force }: Of<'apply'>): Promise<ApiResponse> {
  const { api, kubeconfig, folder } = stage.cluster;
  const body = manifests[0] as KubeObject;
  if (!clientSide) {
    const query = { fieldManager: manager ?? 'kubectl', force: String(force === true), fieldValidation: 'Strict' };
    return api.send('PATCH', keyOf(body), { body, apiVersion: body.apiVersion, patch: 'apply-patch+yaml', query });
  }
  const flags = [
    `--kubeconfig=${kubeconfig}`,
    `--cache-dir=${join(folder, 'kubectl')}`,
    ...(manager ? [`--field-manager=${manager}`] : []),
  ];
  return output(requireProgram('kubectl'), ['apply', '--filename=-', ...flags], JSON.stringify(body)).then(
    () => ({ code: 200, body: {} }),
    ({ message }: Error) => ({ code: 400, body: { message: message.replace(/^.*("STDIN": |is invalid: )/s, '') } }),
  );
}

/** A controller may write between the read and the PUT. The step means the version that is current, so it tries again. */
async function replace(stage: Stage, action: Of<'replace'>, tries = 3): Promise<ApiResponse> {
  const { api } = stage.cluster;
  const manifest = action.manifests[0] as KubeObject;
  const resourceVersion = objectIn(await api.send('GET', keyOf(manifest)))?.metadata.resourceVersion;
  const body = { ...manifest, metadata: { ...manifest.metadata, resourceVersion } };
  const query = { fieldManager: action.manager ?? 'kubectl-replace', fieldValidation: 'Strict' };
  const reply = await api.send('PUT', keyOf(body), { body, apiVersion: body.apiVersion, query });
  return reply.code === 409 && tries > 1 ? replace(stage, action, tries - 1) : reply;
}

async function patch(
  stage: Stage,
  { object, manager, merge, json, subresource, apiVersion }: Of<'patch'>,
): Promise<ApiResponse> {
  const { api } = stage.cluster;
  const isOutdated =
    apiVersion && isFlux(parseKey(object).groupKind) && !(await api.discover(parseKey(object).groupKind, apiVersion));
  return api.send('PATCH', stage.realKey(object), {
    ...{ body: json ?? merge, subresource, query: { fieldManager: manager ?? 'kubectl-patch' } },
    apiVersion: apiVersion && !isOutdated ? stage.isolation.group(apiVersion) : undefined,
    patch: json === undefined ? 'merge-patch+json' : 'json-patch+json',
  });
}

/** The Secret gets the keys that the kinds which read this remote look for. */
async function issueToken(stage: Stage, { port, credentials }: Remote, key: string): Promise<ApiResponse> {
  const { api } = stage.cluster;
  const isRead = (...kinds: string[]): boolean =>
    JSON.stringify(specsOf(stage.scenario, ...kinds)).includes(port.address);
  const login = { username: 'flux', password: credentials.mint() };
  const needsDockerConfig = isRead('OCIRepository', 'ImageRepository');
  const keys = {
    ...login,
    ...(isRead('Bucket') && { accesskey: login.password, secretkey: login.password }),
    ...(needsDockerConfig && { '.dockerconfigjson': JSON.stringify({ auths: { [port.address]: login } }) }),
  };
  const { namespace, name } = parseKey(key);
  const stored = objectIn(await api.send('GET', key));
  const type = needsDockerConfig ? 'kubernetes.io/dockerconfigjson' : 'Opaque';
  const body = {
    apiVersion: 'v1',
    kind: 'Secret',
    metadata: { name, namespace },
    type,
    ...stored,
    data: mapValues(keys, base64),
  };
  return api.send(stored ? 'PUT' : 'POST', key, { body, query: { fieldManager: 'kubectl' } });
}

async function restart(stage: Stage, { controller: name, down = 0, keepStorage }: Of<'restart'>): Promise<void> {
  const controller = stage.leases.get(name)?.controller;
  const back = stage.now + down;
  await controller?.kill(keepStorage);
  const kills = controller?.kills;
  stage.beside(
    stage.until(back).then(() => (stage.isOver || controller?.kills !== kills ? undefined : controller?.start())),
  );
}

/** Carries out an action that has at most one manifest. Returns the server's reply, if it is a request. */
export async function perform(stage: Stage, action: Action): Promise<ApiResponse | undefined> {
  const { api } = stage.cluster;
  const remote = stage.remotes.get('remote' in action ? action.remote : '') as Remote;
  switch (action.type) {
    case 'apply':
      return apply(stage, action);
    case 'replace':
      return replace(stage, action);
    case 'patch':
      return patch(stage, action);
    case 'delete':
      return api.send('DELETE', stage.realKey(action.object), { query: { propagationPolicy: 'Background' } });
    case 'reconcile': {
      if (stage.live.get(action.object)?.spec?.suspend)
        return { code: 400, body: { message: 'resource is suspended' } };
      const annotations = { 'reconcile.fluxcd.io/requestedAt': new Date().toISOString() };
      return api.merge(stage.realKey(action.object), { metadata: { annotations } }, 'flux');
    }
    case 'suspend':
    case 'resume':
      return api.merge(stage.realKey(action.object), { spec: { suspend: action.type === 'suspend' || null } }, 'flux');
    case 'issueToken':
      return issueToken(stage, remote, stage.realKey(action.secret));
    case 'commit':
      remote.contents.commit(action.files);
      break;
    case 'publish':
      remote.contents.publish(action);
      break;
    case 'setRemote':
      await remote.configure(action);
      break;
    case 'stop':
      await stage.leases.get(action.controller)?.controller.kill(action.keepStorage);
      break;
    case 'restart':
      await restart(stage, action);
      break;
    default:
      throw new Error(`${action.type} cannot be done for real`);
  }
  return undefined;
}
