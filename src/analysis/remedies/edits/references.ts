// Edits for a reference to an object, or to a key of one, that is not there.
import type { FieldPath } from '../../../../model/flux/kinds/define.js';
import { fluxKindOf } from '../../../../model/flux/kinds.js';
import { plannedBy } from '../../../../model/flux/offered.js';
import {
  displayKey,
  type KubeObject,
  keyOf,
  type ObjectKey,
  objectKey,
  parseKey,
} from '../../../../model/kubernetes/object.js';
import type { Json } from '../../../engine/json.js';
import { denialsOf } from '../../findings/access.js';
import { keysNamedBy, type Lacks, namedBy } from '../../findings/lacks.js';
import { nearNames } from '../../findings/near-names.js';
import { listed } from '../../findings/reasons.js';
import { type Alternatives, type Edit, editedManifests, type FieldChange } from './edit.js';
import { withoutDependency } from './ordering.js';
import { sentenceOn, type Written } from './written.js';

function fieldsHolding(text: string, value: Json | undefined, path: FieldPath): FieldPath[] {
  if (typeof value !== 'object' || value === null) return value === text ? [path] : [];
  return Object.entries(value).flatMap(([key, child]) =>
    fieldsHolding(text, child, [...path, Array.isArray(value) ? Number(key) : key]),
  );
}

export const correction = (changes: readonly FieldChange[]): Edit[] =>
  changes.length > 0 ? [{ action: 'correct', summary: changes.map(sentenceOn).join(' '), changes }] : [];

/** The changes after which the manifest names what it should. Its kind says what it names, so no field is listed here. */
const effective = (manifest: KubeObject, changes: readonly FieldChange[], isRight: (edited: KubeObject) => boolean) =>
  changes.filter((change) => editedManifests([manifest], [change]).every(isRight));

function redirected(written: Written, holder: ObjectKey, from: ObjectKey, to: ObjectKey): FieldChange[] {
  const manifest = written.manifest(holder);
  if (!manifest) return [];
  const [old, meant] = [parseKey(from), parseKey(to)];
  const part = (['name', 'namespace', 'kind'] as const).find((each) => old[each] !== meant[each]) ?? 'name';
  const changes = fieldsHolding(old.name, manifest.spec, ['spec']).flatMap((path) =>
    written.set(holder, part === 'name' ? path : [...path.slice(0, -1), part], meant[part]),
  );
  return effective(manifest, changes, (edited) => namedBy(edited).includes(to) && !namedBy(manifest).includes(to));
}

/** A namespace is named by the objects in it, or by the field of their installer that puts them there. */
function inOtherNamespace(lacks: Lacks, written: Written, from: string, to: string): FieldChange[] {
  const installer = lacks.stored(lacks.subject);
  if (!installer || !fluxKindOf(installer)?.installs) return [];
  const own = fieldsHolding(from, installer.spec, ['spec']).filter((path) => /namespace$/i.test(String(path.at(-1))));
  if (own.length > 0) return own.flatMap((path) => written.set(lacks.subject, path, to));
  const inside = plannedBy(lacks.cluster, installer).filter(({ metadata }) => metadata.namespace === from);
  return inside.flatMap((each) => written.set(keyOf(each), ['metadata', 'namespace'], to));
}

function supply(object: ObjectKey, keys: readonly string[], exists: boolean): Edit {
  const named = `the ${keys.length > 1 ? 'keys' : 'key'} ${listed(keys.map((key) => `"${key}"`))}`;
  const summary = exists
    ? `Add ${named} to ${displayKey(object)}.`
    : `Create ${displayKey(object)}${keys.length > 0 ? ` with ${named}` : ''}.`;
  return {
    action: 'create',
    summary,
    changes: [{ object, keys }],
    warning: 'its content is yours to give, and is taken to be right',
  };
}

function creation(lacks: Lacks, written: Written, object: ObjectKey): Edit[] {
  const { groupKind: kind, namespace, name } = parseKey(object);
  if (kind === 'Secret' || kind === 'ConfigMap') {
    const needs = lacks.involved.flatMap(keysNamedBy).filter((need) => need.object === object);
    return [supply(object, [...new Set(needs.map(({ key }) => key))], false)];
  }
  // Any other kind has a spec, which can't be guessed.
  if (kind !== 'Namespace' && kind !== 'ServiceAccount') return [];
  const users = lacks.involved.filter((each) => namedBy(each).includes(object)).map(keyOf);
  const inside = lacks.reads.map((read) => read.object).filter((key) => parseKey(key).namespace === name);
  const beside = [...users, ...inside, lacks.subject].find((key) => written.manifest(key));
  const value = { apiVersion: 'v1', kind, metadata: { name, ...(namespace && { namespace }) } };
  const summary = `Add a manifest for ${displayKey(object)}.`;
  return beside ? [{ action: 'create', summary, changes: [{ object, value, beside }] }] : [];
}

/** An object that is written somewhere is only late, which is a matter of order. */
function forAbsent(lacks: Lacks, written: Written, absent: ObjectKey): Alternatives {
  if (lacks.isWritten(absent)) return [];
  const holders = lacks.involved.filter((each) => namedBy(each).includes(absent)).map(keyOf);
  const corrections = lacks
    .likeOf(absent)
    .flatMap((meant) =>
      correction(
        absent.startsWith('Namespace/')
          ? inOtherNamespace(lacks, written, parseKey(absent).name, parseKey(meant).name)
          : holders.flatMap((holder) => redirected(written, holder, absent, meant)),
      ),
    );
  const warning = `${displayKey(absent)} does not exist; if it should, create it instead`;
  const dropped = withoutDependency(written, lacks.subject, absent).map((edit) => ({ ...edit, warning }));
  return [...corrections, ...creation(lacks, written, absent), ...dropped];
}

function forKey(written: Written, { holder, object, key, path, present }: Lacks['missingKeys'][number]): Alternatives {
  const manifest = written.manifest(holder);
  const asked = manifest ? keysNamedBy(manifest).filter((need) => need.object === object) : [];
  const unused = present.filter((other) => !asked.some((need) => need.key === other));
  const paths = path ? [path] : fieldsHolding(key, manifest?.spec, ['spec']);
  const corrections = (present.length === 1 ? unused : nearNames(key, unused)).flatMap((meant) => {
    const changes = paths.flatMap((each) => written.set(holder, each, meant));
    const takesIt = (edited: KubeObject): boolean =>
      keysNamedBy(edited).some((need) => need.object === object && need.key === meant);
    const warning =
      nearNames(key, [meant]).length > 0 ? undefined : `"${meant}" is its only key; check that it holds what is wanted`;
    return correction(manifest ? effective(manifest, changes, takesIt) : []).map((edit) => ({ ...edit, warning }));
  });
  return [...corrections, supply(object, [key], true)];
}

/** For a private remote that is read without credentials. */
function login(lacks: Lacks, written: Written, source: ObjectKey): Alternatives {
  const { namespace, name } = parseKey(source);
  const secret = objectKey('Secret', namespace, `${name}-auth`);
  const naming = written.set(source, ['spec', 'secretRef', 'name'], `${name}-auth`);
  const creating = lacks.stored(secret) ? undefined : supply(secret, [], false);
  const summary = [creating?.summary ?? [], naming.map(sentenceOn)].flat().join(' ');
  const changes = [...(creating?.changes ?? []), ...naming];
  return naming.length > 0 ? [{ action: 'add-credentials', summary, changes, warning: creating?.warning }] : [];
}

export const referenceEdits = (lacks: Lacks, written: Written): Alternatives[] => [
  ...lacks.missing.map((absent) => forAbsent(lacks, written, absent)),
  ...lacks.missingKeys.map((missing) => forKey(written, missing)),
  ...denialsOf(lacks).flatMap(({ why, source }) => (why === 'anonymous' ? [login(lacks, written, source)] : [])),
];
