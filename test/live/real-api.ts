import { setTimeout as sleep } from 'node:timers/promises';
import { BUILTIN_RESOURCES, pluralOf } from '../../model/kubernetes/builtin/catalog.js';
import { formatApiVersion } from '../../model/kubernetes/object.js';
import type { RealServer } from './real-server.js';

const QUIET_MS = 3000;
const MADE_BY_CONTROLLERS = ['Pod', 'PersistentVolumeClaim', 'StatefulSet', 'Deployment', 'Job'];

function apiVersionOf(kind: string): string {
  const { group, version } = BUILTIN_RESOURCES.find((each) => each.kind === kind);
  return formatApiVersion(group, version);
}

/** The part of a reconciler's `api` that asks the server, for built-in kinds in one namespace of a real one. */
export function realApi(server: RealServer, namespace: string) {
  const send = async (method: string, kind: string, suffix: string, rest = {}) => {
    const apiVersion = apiVersionOf(kind);
    const path = `/${apiVersion === 'v1' ? 'api' : 'apis'}/${apiVersion}/namespaces/${namespace}/${pluralOf(kind)}${suffix}`;
    const { code, body } = await server.request({ method, path, ...rest });
    if (code >= 300) throw body;
    return body;
  };
  const whole = (object) => ({ body: { ...object, apiVersion: apiVersionOf(object.kind) } });
  const list = async (kind, { selector = '', fields = {} } = {}) => {
    const fieldSelector = Object.entries(fields)
      .map((pair) => pair.join('='))
      .join();
    return (await send('GET', kind, `?${new URLSearchParams({ labelSelector: selector, fieldSelector })}`)).items;
  };
  const get = (kind, { name }) =>
    send('GET', kind, `/${name}`).catch((status) => (status.code === 404 ? undefined : Promise.reject(status)));
  const everything = async () => JSON.stringify(await Promise.all(MADE_BY_CONTROLLERS.map((kind) => list(kind))));
  return {
    live: { get, list },
    create: (object) => send('POST', object.kind, '', whole(object)),
    update: (object) => send('PUT', object.kind, `/${object.metadata.name}`, whole(object)),
    apply: (object) =>
      send('PATCH', object.kind, `/${object.metadata.name}?fieldManager=probe`, {
        ...whole(object),
        contentType: 'application/apply-patch+yaml',
      }),
    delete: async ({ kind, metadata }, body = {}) => void (await send('DELETE', kind, `/${metadata.name}`, { body })),
    /** Waits until the controllers have stopped writing. */
    async settled() {
      for (let before = ''; before !== (await everything()); await sleep(QUIET_MS)) before = await everything();
    },
  };
}
