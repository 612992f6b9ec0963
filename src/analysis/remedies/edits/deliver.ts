// How an edit reaches the cluster: by a commit, or by kubectl.
import { cliNounIn, fluxKindOf, referencedBy } from '../../../../model/flux/kinds.js';
import { remoteOf } from '../../../../model/flux/offered.js';
import { storedKeys, storedObject } from '../../../../model/kubernetes/cluster/stored-object.js';
import { type KubeObject, parseKey } from '../../../../model/kubernetes/object.js';
import type { ClusterView } from '../../../../model/runtime/definition.js';
import type { Action } from '../../../../model/world/action.js';
import { named, patching, pointer, resource } from '../remedy-catalogue.js';
import { quoted } from '../upgrade-command.js';
import {
  atFirstAbsent,
  type Change,
  editedFiles,
  editedManifests,
  type FieldChange,
  fits,
  type Supply,
} from './edit.js';
import type { Written } from './written.js';

/** One thing that the user does. A commit has no command, and `isInFile` if editing the file says all. */
export type Delivery = { readonly action: Action; readonly command?: string; readonly isInFile?: boolean };

/** Parses as values, as variables and as a kubeconfig. */
const ANY_CONTENT = '{}';

function supplying(cluster: ClusterView, { object, keys }: Supply, changes: readonly Change[]): Delivery {
  const { kind, namespace, name } = parseKey(object);
  const content = {
    [kind === 'Secret' ? 'stringData' : 'data']: Object.fromEntries(keys.map((key) => [key, ANY_CONTENT])),
  };
  if (storedObject(cluster.tx, object))
    return { action: { type: 'patch', object, merge: content }, command: `kubectl edit ${resource(object)}` };
  const users = storedKeys(cluster.tx)
    .flatMap((key) =>
      fluxKindOf(key)?.address ? editedManifests([storedObject(cluster.tx, key) as KubeObject], changes) : [],
    )
    .filter((each) => referencedBy(each).includes(object));
  const remote = users[0] && remoteOf(cluster, users[0]);
  const files = (keys.length > 0 ? keys.map(quoted) : ['<key>']).map((key) => `--from-file=${key}=<file>`);
  const command = `kubectl create ${kind === 'Secret' ? 'secret generic' : 'configmap'} ${named(object)} ${files.join(' ')}`;
  if (remote) return { action: { type: 'issueToken', remote: remote.name, secret: object }, command };
  const manifest = { apiVersion: 'v1', kind, metadata: { name, namespace }, ...content };
  return { action: { type: 'apply', manifests: [manifest] }, command };
}

function patched({ cluster }: Written, change: FieldChange, release: string): Delivery[] {
  const { object, path, value } = change;
  const [live, kind] = [storedObject(cluster.tx, object), fluxKindOf(object)];
  if (!live) return [];
  const noun = kind && cliNounIn(kind, release);
  if (noun && path.at(-1) === 'suspend')
    return [{ action: { type: 'resume', object }, command: `flux resume ${noun} ${named(object)}` }];
  const set = value === undefined ? undefined : atFirstAbsent(live, path, value);
  const json = [set ? { op: 'add', path: pointer(set.path), value: set.value } : { op: 'remove', path: pointer(path) }];
  return [{ action: { type: 'patch', object, json }, command: patching('', object, { json }).command }];
}

/**
 * The steps that bring changes to the cluster. With `alsoByHand`, what Git holds is patched as well, as it must be if
 * the object at fault is the one that reads Git.
 */
export function deliveriesOf(
  written: Written,
  changes: readonly Change[],
  release: string,
  alsoByHand = false,
): Delivery[] {
  const commits = written.remotes.flatMap(({ name, head }): Delivery[] => {
    const files = editedFiles(head?.files ?? {}, changes);
    return Object.keys(files).length > 0 ? [{ action: { type: 'commit', remote: name, files }, isInFile: true }] : [];
  });
  const others = changes.flatMap((change): Delivery[] => {
    if ('keys' in change) return [supplying(written.cluster, change, changes)];
    if ('folder' in change) return [];
    if ('beside' in change)
      return written.inGit(change.beside)
        ? []
        : [{ action: { type: 'apply', manifests: [change.value] }, isInFile: true }];
    const [inGit, applied] = [written.inGit(change.object), written.applied(change.object)];
    if (inGit && fits(inGit, change) && !(alsoByHand && applied)) return [];
    const isInFile = !inGit && applied !== undefined && fits(applied, change);
    return patched(written, change, release).map((delivery) => ({ ...delivery, isInFile }));
  });
  return [...commits, ...others];
}
