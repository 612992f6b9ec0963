import { type JsonObject, valueAt } from '../../src/engine/json.js';
import { schemaOf, servedVersion } from '../kubernetes/crd-versions.js';
import { type GroupKind, type KubeObject, kindDefinedBy } from '../kubernetes/object.js';
import { pinnedCrd } from '../kubernetes/pinned-crd.js';
import { asObject } from '../kubernetes/plain-data.js';
import type { Scenario } from '../world/scenario.js';
import { ALL_FLUX_KINDS, type FluxKind, fluxKindOf, type Kind } from './kinds.js';
import type { Release } from './releases.js';
import { eraOf, lastToServe, schemaIn, servedIn } from './schemas/table.js';
import { TABLES } from './schemas/tables.js';

const readyColumn = (name: string, field: string): JsonObject => ({
  name,
  type: 'string',
  jsonPath: `.status.conditions[?(@.type=="Ready")].${field}`,
});
const AGE = { name: 'Age', type: 'date', jsonPath: '.metadata.creationTimestamp' };
const COLUMNS = [AGE, readyColumn('Ready', 'status'), readyColumn('Status', 'message')];
const COMMON_FIELDS = { apiVersion: { type: 'string' }, kind: { type: 'string' }, metadata: { type: 'object' } };

function define({ kind, group, plural, shortNames }: FluxKind<Kind>, flux: string): KubeObject | undefined {
  const served = servedIn(TABLES[kind], flux);
  if (served.length === 0) return undefined;
  const versions = served.map((name) => {
    const schema = schemaIn(TABLES[kind], name, flux);
    const properties: JsonObject = { ...COMMON_FIELDS, ...asObject(schema.properties) };
    return {
      name,
      served: true,
      storage: name === served.at(-1),
      subresources: properties.status ? { status: {} } : {},
      additionalPrinterColumns: properties.status ? COLUMNS : [AGE],
      schema: { openAPIV3Schema: { ...schema, properties } },
    };
  });
  const names = { kind, listKind: `${kind}List`, plural, singular: kind.toLowerCase(), shortNames };
  return {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: `${plural}.${group}` },
    spec: { group, scope: 'Namespaced', names, versions },
  };
}

const byRelease = new Map<string, KubeObject | undefined>();
const byEra = new Map<string, KubeObject | undefined>();

/** The kind's CRD on a release, with each version that it serves. It is built from the tables when first asked for. */
export function tabledCrd(kind: FluxKind<Kind>, flux: string): KubeObject | undefined {
  const key = `${kind.kind} ${flux}`;
  if (!byRelease.has(key)) {
    // Equal definitions are one object, across releases too, so that what is compiled from them can be cached.
    const era = `${kind.kind} ${eraOf(TABLES[kind.kind], flux)}`;
    if (!byEra.has(era)) byEra.set(era, Object.freeze(define(kind, flux)));
    byRelease.set(key, byEra.get(era));
  }
  return byRelease.get(key);
}

/** The CRD that a repository has for that release, or else the tables'. */
export function fluxCrd(groupKind: GroupKind, flux: string, scenario?: Scenario): KubeObject | undefined {
  if (scenario?.absentKinds?.includes(groupKind) && !scenario.cluster.provides.kinds.includes(groupKind))
    return undefined;
  const own = scenario?.fluxCrds?.[flux]?.find((crd) => kindDefinedBy(crd) === groupKind);
  const kind = fluxKindOf(`${groupKind}//`);
  return own ?? (kind && tabledCrd(kind, flux));
}

/** The CRD of the last release that serves a version. */
export function lastCrdWith(kind: FluxKind<Kind>, version: string): KubeObject | undefined {
  const flux = lastToServe(TABLES[kind.kind], version);
  return flux === undefined ? undefined : tabledCrd(kind, flux);
}

/** Whether the newest version has a field at the top of its spec. */
export function hasField(kind: FluxKind<Kind>, field: string): boolean {
  const schema = schemaOf(servedVersion(lastCrdWith(kind, kind.version), kind.apiVersion));
  return valueAt(schema, 'properties', 'spec', 'properties', field) !== undefined;
}

/** The CRD of one kind as the models keep it: the schema of the stored version, under the name of the newest. */
export function keptCrd(groupKind: GroupKind, flux: string, scenario?: Scenario): KubeObject | undefined {
  const [kind, crd] = [fluxKindOf(`${groupKind}//`), fluxCrd(groupKind, flux, scenario)];
  return kind && crd && pinnedCrd(crd, kind.version);
}

/** The same for every kind that a release has. */
export const fluxCrds = ({ flux }: Pick<Release, 'flux'>): readonly KubeObject[] =>
  ALL_FLUX_KINDS.flatMap(({ groupKind }) => keptCrd(groupKind, flux) ?? []);
