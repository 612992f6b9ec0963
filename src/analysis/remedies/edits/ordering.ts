// Edits for objects that come in the wrong order, or wait for each other.
import { dependencyKeysOf } from '../../../../model/flux/kinds/references.js';
import { fluxKindOf } from '../../../../model/flux/kinds.js';
import { plannedBy } from '../../../../model/flux/offered.js';
import { cleanPath } from '../../../../model/flux/source/tree.js';
import {
  displayKey,
  groupKindOf,
  type KubeObject,
  keyOf,
  type ObjectKey,
  parseKey,
} from '../../../../model/kubernetes/object.js';
import type { Lacks } from '../../findings/lacks.js';
import { dependencyChain, holdsBack, listed } from '../../findings/reasons.js';
import { factsIn } from '../../findings/run-facts.js';
import type { Alternatives, Edit } from './edit.js';
import type { Written } from './written.js';

const DEPENDS_ON = ['spec', 'dependsOn'];
/** What a second installer needs of the first, to apply some of its objects in the same way. */
const SHARED_FIELDS = [
  'interval',
  'prune',
  'sourceRef',
  'targetNamespace',
  'serviceAccountName',
  'decryption',
  'postBuild',
  'kubeConfig',
];

export function withoutDependency(written: Written, object: ObjectKey, dependency: ObjectKey): Edit[] {
  const manifest = written.manifest(object);
  const all = manifest ? dependencyKeysOf(manifest) : [];
  if (!all.includes(dependency)) return [];
  const changes = written.set(
    object,
    all.length > 1 ? [...DEPENDS_ON, all.indexOf(dependency)] : DEPENDS_ON,
    undefined,
  );
  const summary = `In ${displayKey(object)}, drop the dependency on ${displayKey(dependency)}.`;
  return [{ action: 'drop-dependency', summary, changes }];
}

function withDependency(written: Written, object: ObjectKey, dependency: ObjectKey): Edit[] {
  const [own, { groupKind, namespace, name }] = [parseKey(object), parseKey(dependency)];
  const manifest = written.manifest(object);
  if (!manifest || object === dependency || own.groupKind !== groupKind) return [];
  if (dependencyKeysOf(manifest).includes(dependency)) return [];
  const changes = written.append(object, DEPENDS_ON, { name, ...(namespace !== own.namespace && { namespace }) });
  const summary = `In ${displayKey(object)}, add a dependency on ${displayKey(dependency)}.`;
  return [{ action: 'add-dependency', summary, changes, prevents: true }];
}

/** Any link of a circle can go. Which of them is needless, only the user knows. */
function circleBreakers(lacks: Lacks, written: Written, circle: readonly ObjectKey[]): Alternatives[] {
  const makers = lacks.missing.flatMap((key) => lacks.makersOf(key));
  const chains = makers.map((maker) => dependencyChain(lacks, maker, lacks.subject));
  const links = [
    ...circle.flatMap((from) => circle.map((to) => [from, to] as const)),
    ...chains.flatMap((chain) => chain.slice(1).map((to, index) => [chain[index] as ObjectKey, to] as const)),
  ];
  const edits = links.flatMap(([from, to]) => withoutDependency(written, from, to));
  return [...new Map(edits.map((edit) => [edit.summary, [edit]])).values()];
}

/** For what the object lacked at first, and another installer brought later. */
function lateSuppliers(lacks: Lacks, written: Written): Alternatives {
  const { subject, run } = lacks;
  const object = lacks.stored(subject);
  if (!object || !fluxKindOf(object)?.retrySettings?.(object).length) return [];
  const created = factsIn(run.instants, 'write').filter(({ before }) => !before);
  const creatorOf = (key: ObjectKey): ObjectKey[] =>
    created.flatMap(({ object, by }) => (by && object === key ? [by] : [])).slice(-1);
  const read = factsIn(run.instants, 'read').flatMap(({ by, object }) => (by === subject ? [object] : []));
  const asked = [...read, ...lacks.definitions];
  const suppliers = new Set(
    [...new Set(asked)].flatMap(creatorOf).filter((key) => key !== subject && fluxKindOf(key)?.installs),
  );
  // Only objects of one kind can depend on each other, so it may take their own installers.
  const pairs = [...suppliers].flatMap((supplier) =>
    [subject, ...creatorOf(subject)].flatMap((from) =>
      [supplier, ...creatorOf(supplier)].map((to) => [from, to] as const),
    ),
  );
  return pairs.flatMap(([from, to]) => withDependency(written, from, to));
}

/** Objects whose CRD comes from something that is applied beside them go to an installer of their own. */
function moves(lacks: Lacks, written: Written): Alternatives {
  const { subject, cluster } = lacks;
  const [live, installer] = [lacks.stored(subject), written.manifest(subject)];
  const selected =
    installer &&
    fluxKindOf(installer)
      ?.selections?.(installer)
      .find(({ noun }) => noun === 'folder');
  if (!live || !installer || !selected || !cleanPath(selected.wanted) || lacks.missing.length === 0) return [];
  const isEarly = (manifest: KubeObject): boolean => {
    const crd = cluster.world.awaitedCrd(groupKindOf(manifest));
    return crd !== undefined && !lacks.stored(crd) && lacks.makersOf(crd).some((maker) => holdsBack(lacks, maker));
  };
  const early = plannedBy(cluster, live).filter(isEarly).map(keyOf);
  if (!early[0]) return [];
  const { apiVersion, kind, metadata, spec = {} } = installer;
  const folder = `${cleanPath(selected.wanted)}-configs`;
  const value: KubeObject = {
    apiVersion,
    kind,
    metadata: { name: `${metadata.name}-configs`, namespace: metadata.namespace },
    spec: {
      dependsOn: [{ name: metadata.name }],
      [String(selected.path.at(-1))]: `./${folder}`,
      // Its dependency can be Ready before the CRD is there.
      retryInterval: '30s',
      ...Object.fromEntries(Object.entries(spec).filter(([field]) => SHARED_FIELDS.includes(field))),
    },
  };
  const object = keyOf(value);
  const summary = `Move ${listed(early.map(displayKey))} to a new ${displayKey(object)} that depends on ${displayKey(subject)}.`;
  // The manifest of an installer that applies itself is generated, and not for editing.
  const appliesItself = plannedBy(cluster, live).some((each) => keyOf(each) === subject);
  const addition = { object, value, beside: appliesItself ? early[0] : subject };
  return [{ action: 'move', summary, changes: [addition, ...early.map((object) => ({ object, folder }))] }];
}

export const orderingEdits = (lacks: Lacks, written: Written, circle: readonly ObjectKey[]): Alternatives[] => [
  ...circleBreakers(lacks, written, circle),
  lateSuppliers(lacks, written),
  moves(lacks, written),
];
