import { existsSync } from 'node:fs';
import { relative, resolve, sep } from 'node:path';
import { CONTROLLERS, findRelease, NEWEST, RELEASES } from '../../../model/flux/releases.js';
import { isJsonPath } from '../../../model/kubernetes/cluster/json-path.js';
import { type GroupKind, type ObjectKey, objectKey, parseKey } from '../../../model/kubernetes/object.js';
import { PROPERTY_NAMES } from '../../../properties/settings.js';
import { refuse } from '../input-error.js';
import { scalar } from './scalars.js';
import { scope } from './scope.js';
import { same } from './shapes.js';

type Lookup = 'object' | 'kind' | 'remote' | 'url' | 'provided' | 'controller' | 'property';

/** A name of something in the scenario. Editors suggest `usual`, but accept any name, since modules add more. */
function named(lookup: Lookup, what: string, write: (name: string) => string = same, usual?: readonly string[]) {
  const forEditors = usual && { anyOf: [{ enum: [...usual] }, { type: 'string' }] };
  return scalar(what, (name) => scope().names?.[lookup](name) ?? name, write, forEditors);
}

/** A kind is written without its group, where that is unambiguous. */
function writeKind(groupKind: GroupKind): string {
  const { kind } = parseKey(groupKind);
  return scope().kinds?.matching(kind).join() === groupKind ? kind : groupKind;
}

function writeObject(key: ObjectKey): string {
  const { groupKind, namespace, name } = parseKey(key);
  return [writeKind(groupKind), namespace, name].filter(Boolean).join('/');
}

export const object = named('object', 'Kind/namespace/name', writeObject);
export const kind = named('kind', 'a kind', writeKind);
export const remote = named('remote', 'the name of a remote');
export const url = named('url', 'a URL');
export const controller = named('controller', 'the name of a controller', same, CONTROLLERS);
export const property = named('property', 'the name of a property', same, PROPERTY_NAMES);
/** It is written with its group, because nothing else in the scenario may say what that is. */
export const provided = named('provided', 'an object or a kind', (key) => key.replace('//', '/'));

export const secret = scalar('namespace/name', readSecret, (key) => key.replace('Secret/', ''));

function readSecret(written: string): ObjectKey | undefined {
  const [, namespace = 'default', name] = /^(?:Secret\/)?(?:([^/]+)\/)?([^/]+)$/.exec(written) ?? [];
  return name && objectKey('Secret', namespace, name);
}

const readJsonPath = (path: string) => (isJsonPath(path) ? path : undefined);
export const jsonPath = scalar('a JSONPath, such as .spec.secretRef.name', readJsonPath, same);

export const fluxRelease = scalar('a release of Flux', readRelease, same);

/** A Flux release in full. `2.0` and `2` mean the first final release that starts so. */
function readRelease(written: string): string {
  const all = RELEASES.map(({ flux }) => flux);
  const prefix = `${written.replace(/^v/, '')}.`;
  const found = findRelease(written)?.flux ?? all.find((flux) => flux.startsWith(prefix) && !flux.includes('-'));
  if (found) return found;
  const series = all.filter((flux) => flux.startsWith(`${prefix.split('.', 2).join('.')}.`));
  const known =
    series.length > 0 ? `that series has ${series.join(', ')}` : `the model has ${all[0]} to ${NEWEST.flux}`;
  return refuse(`unknown Flux release "${written}"; ${known}`);
}

export const modulePath = scalar('the path of a .ts or .js module', readModulePath, (path) => {
  const { folder } = scope();
  return folder === undefined ? path : relative(folder, path).replaceAll(sep, '/');
});

function readModulePath(written: string): string | undefined {
  const path = resolve(scope().folder ?? '.', written);
  if (!/\.[cm]?[jt]s$/.test(path)) return undefined;
  return existsSync(path) ? path : refuse(`${written}: no such file`);
}
