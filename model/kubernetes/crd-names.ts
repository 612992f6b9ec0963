// Source: kubernetes/apiextensions-apiserver v0.34.3, pkg/controller/status/naming_controller.go.
import type { JsonObject } from '../../src/engine/json.js';
import type { ApiResource } from './builtin/catalog.js';
import type { KubeObject } from './object.js';
import { asList, asObject } from './plain-data.js';
import { conditionField } from './workloads/kstatus.js';

type Names = Omit<ApiResource, 'group' | 'version' | 'namespaced'> & { readonly listKind: string };

/** The NamesAccepted=False condition of a CRD. */
interface NameConflict {
  readonly reason: string;
  readonly message: string;
}

export interface Acceptance {
  readonly crd: KubeObject;
  readonly names: Names;
  /** Only an established CRD is served. Once established, it stays so under the names that it has. */
  readonly established: boolean;
  readonly conflict?: NameConflict;
}

function namesIn({ plural = '', kind = '', singular, listKind, shortNames, categories }: JsonObject): Names {
  return {
    plural: String(plural),
    singular: String(singular ?? String(kind).toLowerCase()),
    kind: String(kind),
    listKind: String(listKind ?? (kind && `${kind}List`)),
    shortNames: asList(shortNames).map(String),
    categories: asList(categories).map(String),
  };
}

function accept(crd: KubeObject, held: Names, neighbours: readonly Names[]): Acceptance {
  const wanted = namesIn(asObject(crd.spec?.names));
  const resources = neighbours.flatMap(({ plural, singular, shortNames }) => [plural, singular, ...shortNames]);
  const kinds = neighbours.flatMap(({ kind, listKind }) => [kind, listKind]);
  let names = wanted;
  let conflict: NameConflict | undefined;
  for (const field of ['plural', 'singular', 'shortNames', 'kind', 'listKind'] as const) {
    const used = field === 'kind' || field === 'listKind' ? kinds : resources;
    const taken = [wanted[field]].flat().filter((name) => used.includes(name));
    if (taken.length === 0) continue;
    const problems = taken.map((name) => `"${name}" is already in use`);
    const message = problems.length === 1 ? String(problems[0]) : `[${problems.join(', ')}]`;
    conflict = { reason: `${field.charAt(0).toUpperCase()}${field.slice(1)}Conflict`, message };
    names = { ...names, [field]: held[field] };
  }
  return { crd, names, established: conditionField(crd, 'Established') === 'True' || !conflict, conflict };
}

/** Within a group a name goes to the CRD whose status has it already, or else to the first that asks. */
export function acceptNames(crds: readonly KubeObject[]): Acceptance[] {
  const held = crds.map((crd) => namesIn(asObject(crd.status?.acceptedNames)));
  return crds.map((crd, index) => {
    const neighbours = held.filter((_, other) => other !== index && crds[other]?.spec?.group === crd.spec?.group);
    const acceptance = accept(crd, held[index] as Names, neighbours);
    held[index] = acceptance.names;
    return acceptance;
  });
}

/** The status that the server's naming and establishing controllers give a CRD. */
export function namingStatus({ crd, names, established, conflict }: Acceptance, now: string): JsonObject {
  const previous = asList(crd.status?.conditions).map(asObject);
  const condition = (type: string, holds: boolean, reason: string, message: string): JsonObject => {
    const status = holds ? 'True' : 'False';
    const since = previous.find((other) => other.type === type && other.status === status)?.lastTransitionTime;
    return { type, status, lastTransitionTime: since ?? now, reason, message };
  };
  const conditions = [
    condition('NamesAccepted', !conflict, conflict?.reason ?? 'NoConflicts', conflict?.message ?? 'no conflicts found'),
    established
      ? condition('Established', true, 'InitialNamesAccepted', 'the initial names have been accepted')
      : condition('Established', false, 'NotAccepted', 'not all names are accepted'),
    ...previous.filter(({ type }) => type !== 'NamesAccepted' && type !== 'Established'),
  ];
  return { ...crd.status, acceptedNames: names, conditions };
}
