import { objectKey } from '../../model/kubernetes/object.js';
import type { Action } from '../../model/world/action.js';
import { compact, type Field } from './field.js';
import { readExpectation, readJsonPath } from './read-expectation.js';
import { readRelease } from './read-release.js';
import { readAuth } from './read-remote.js';
import type { Reading } from './reading.js';

type ActionReader = (field: Field, reading: Reading) => Action;

const onObject =
  (type: 'delete' | 'reconcile' | 'suspend' | 'resume'): ActionReader =>
  (field, { names }) => ({ type, object: names.object(field) });

const READERS: Readonly<Record<Action['type'], ActionReader>> = {
  apply(field, reading) {
    if (!hasOptions(field)) return { type: 'apply', manifests: reading.applied(field) };
    const { manifests, manager, clientSide, force } = field.shape('manifests', 'manager', 'clientSide', 'force');
    return {
      type: 'apply',
      manifests: reading.applied(manifests),
      manager: manager.optional?.text(),
      clientSide: clientSide.optional?.boolean(),
      force: force.optional?.boolean(),
    };
  },
  replace(field, reading) {
    if (!hasOptions(field)) return { type: 'replace', manifests: reading.applied(field) };
    const { manifests, manager } = field.shape('manifests', 'manager');
    return { type: 'replace', manifests: reading.applied(manifests), manager: manager.optional?.text() };
  },
  patch(field, { names }) {
    const patch = field.shape('object', 'manager', 'merge', 'json', 'subresource', 'apiVersion');
    if (patch.merge.present === patch.json.present) field.fail('needs either "merge" or "json"');
    patch.merge.entries();
    for (const operation of patch.json.list()) checkOperation(operation);
    return {
      type: 'patch',
      object: names.object(patch.object),
      manager: patch.manager.optional?.text(),
      merge: patch.merge.optional?.json(),
      json: patch.json.optional?.json(),
      subresource: patch.subresource.optional?.text(),
      apiVersion: patch.apiVersion.optional?.text(),
    };
  },
  delete: onObject('delete'),
  reconcile: onObject('reconcile'),
  suspend: onObject('suspend'),
  resume: onObject('resume'),
  commit(field, reading) {
    const { remote, files } = field.shape('remote', 'files');
    if (!files.present) files.expected('a mapping from paths to manifests');
    const changes = files.record((manifests) => (manifests.present ? reading.stored(manifests) : null));
    return { type: 'commit', remote: reading.names.remote(remote), files: changes };
  },
  publish(field, reading) {
    const { remote, chart, version, manifests, tag } = field.shape('remote', 'chart', 'version', 'manifests', 'tag');
    if (tag.present === (chart.present || version.present || manifests.present)) {
      field.fail('needs either "chart" and "version", or "tag"');
    }
    const common = { type: 'publish', remote: reading.names.remote(remote) } as const;
    if (tag.present) return { ...common, tag: tag.text() };
    const contents = manifests.ifPresent(() => reading.stored(manifests));
    return { ...common, chart: chart.text(), version: version.text(), manifests: contents };
  },
  issueToken(field, { names }) {
    const { remote, secret } = field.shape('remote', 'secret');
    const [, namespace = 'default', name] = /^(?:Secret\/)?(?:([^/]+)\/)?([^/]+)$/.exec(secret.text()) ?? [];
    if (!name) return secret.expected('namespace/name');
    return { type: 'issueToken', remote: names.remote(remote), secret: objectKey('Secret', namespace, name) };
  },
  setRemote(field, { names }) {
    const { remote, auth, down, delay, revoke } = field.shape('remote', 'auth', 'down', 'delay', 'revoke');
    if (![auth, down, delay, revoke].some((one) => one.present)) field.fail('needs one of auth, down, delay, revoke');
    return {
      type: 'setRemote',
      remote: names.remote(remote),
      auth: auth.ifPresent(readAuth),
      down: down.optional?.boolean(),
      delay: delay.optional?.duration(),
      revoke: revoke.optional?.boolean(),
    };
  },
  restart(field, { names }) {
    if (!field.isMapping) return { type: 'restart', controller: names.controller(field) };
    const { controller, down, keepStorage } = field.shape('controller', 'down', 'keepStorage');
    return {
      type: 'restart',
      controller: names.controller(controller),
      down: down.optional?.duration(),
      keepStorage: keepStorage.optional?.boolean(),
    };
  },
  upgrade(field) {
    if (!field.isMapping) return { type: 'upgrade', flux: readRelease(field) };
    const { flux, keepStorage } = field.shape('flux', 'keepStorage');
    return { type: 'upgrade', flux: readRelease(flux), keepStorage: keepStorage.optional?.boolean() };
  },
  stall(field, { names }) {
    const { kind, controller } = field.shape('kind', 'controller');
    return { type: 'stall', kind: names.kind(kind), controller: controller.ifPresent((one) => names.controller(one)) };
  },
  reject(field, { names }) {
    const rule = field.shape('verb', 'object', 'subresource', 'field', 'code');
    return {
      type: 'reject',
      rule: compact({
        verb: rule.verb.optional?.oneOf('verb', ['get', 'create', 'update', 'patch', 'delete']),
        object: names.object(rule.object),
        subresource: rule.subresource.optional?.text(),
        field: rule.field.ifPresent(readJsonPath),
        code: rule.code.optional?.integer(400, 599) ?? 500,
      }),
    };
  },
  kubectlGet(field) {
    const { name, means } = field.shape('name', 'means');
    return { type: 'kubectlGet', name: name.text(), means: means.text() };
  },
  waitFor: (field, { names }) => ({ type: 'waitFor', expectation: readExpectation(field, names) }),
  expect: (field, { names }) => ({ type: 'expect', expectation: readExpectation(field, names) }),
};

export const ACTION_TYPES = Object.keys(READERS) as readonly Action['type'][];

export function readAction(type: Action['type'], field: Field, reading: Reading): Action {
  return compact(READERS[type](field, reading));
}

/** Tells `{ manifests, manager }` from a single manifest. */
function hasOptions(field: Field): boolean {
  return field.isMapping && !field.get('kind').present && !field.get('apiVersion').present;
}

function checkOperation(field: Field): void {
  const { op, path, from, value } = field.shape('op', 'path', 'from', 'value');
  const name = op.oneOf('operation', ['add', 'remove', 'replace', 'move', 'copy', 'test']);
  const moves = name === 'move' || name === 'copy';
  for (const pointer of moves ? [path, from] : [path]) {
    if (pointer.value !== '' && !pointer.text().startsWith('/'))
      pointer.expected('a JSON pointer, such as /spec/suspend');
  }
  if (!moves && name !== 'remove' && value.value === undefined) value.expected('the value to use');
}
