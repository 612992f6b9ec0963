// What `kubectl get` prints. Source: kubernetes/kubernetes v1.34.3, pkg/printers/internalversion/printers.go;
// apiextensions-apiserver pkg/registry/customresource/tableconvertor; apimachinery pkg/util/duration.

import { DAY, HOUR, MINUTE, SECOND } from '../../../src/engine/duration.js';
import { type Json, type JsonObject, valueAt } from '../../../src/engine/json.js';
import { select } from '../cluster/json-path.js';
import { groupKindOf, type KubeObject } from '../object.js';
import { asList, asObject } from '../plain-data.js';
import type { ResourceType } from '../resource-type.js';

interface Column {
  readonly name: string;
  readonly type: string;
  readonly priority?: Json;
  cell(object: KubeObject): Json | undefined;
}

const YEAR = 365 * DAY;
const UNITS = { s: SECOND, m: MINUTE, h: HOUR, d: DAY, y: YEAR };
type Unit = keyof typeof UNITS;
/** Below each age, the units in which it is shown. */
const PRECISION: readonly (readonly [number, Unit, Unit?])[] = [
  [2 * MINUTE, 's'],
  [10 * MINUTE, 'm', 's'],
  [3 * HOUR, 'm'],
  [8 * HOUR, 'h', 'm'],
  [2 * DAY, 'h'],
  [8 * DAY, 'd', 'h'],
  [2 * YEAR, 'd'],
  [8 * YEAR, 'y', 'd'],
];

function age(since: Json | undefined, now: string): string {
  const elapsed = Math.max(0, Date.parse(now) - Date.parse(String(since)));
  if (Number.isNaN(elapsed)) return '<unknown>';
  const [, unit, finer] = PRECISION.find(([limit]) => elapsed < limit) ?? ([0, 'y'] as const);
  const rest = finer ? Math.floor((elapsed % UNITS[unit]) / UNITS[finer]) : 0;
  return `${Math.floor(elapsed / UNITS[unit])}${unit}${rest ? `${rest}${finer}` : ''}`;
}

const column = (name: string, cell: Column['cell'], type = 'string'): Column => ({ name, type, cell });
const size = (value: Json | undefined): number => Object.keys(value ?? {}).length;
const AGE = column('Age', ({ metadata }) => metadata.creationTimestamp, 'date');

const BUILTIN_COLUMNS = new Map<string, readonly Column[]>([
  ['ConfigMap', [column('Data', ({ data, binaryData }) => size(data) + size(binaryData))]],
  ['Secret', [column('Type', ({ type }) => type), column('Data', ({ data }) => size(data))]],
  ['ServiceAccount', [column('Secrets', ({ secrets }) => size(secrets))]],
  ['Namespace', [column('Status', ({ status }) => status?.phase)]],
  [
    'Deployment.apps',
    [
      column('Ready', ({ spec, status }) => `${status?.readyReplicas ?? 0}/${spec?.replicas}`),
      column('Up-to-date', ({ status }) => status?.updatedReplicas ?? 0),
      column('Available', ({ status }) => status?.availableReplicas ?? 0),
    ],
  ],
]);

function columnsOf(type: ResourceType, crd: KubeObject | null): Column[] {
  const version = asList(crd?.spec?.versions).find((entry) => valueAt(entry, 'name') === type.version);
  const declared = asList(valueAt(version, 'additionalPrinterColumns')).map(asObject);
  if (declared.length === 0) return [...(BUILTIN_COLUMNS.get(groupKindOf(type)) ?? []), AGE];
  return declared.map(({ name, type: cellType, jsonPath, priority }) => ({
    ...column(String(name), (object) => select(object, String(jsonPath))[0], String(cellType)),
    priority,
  }));
}

export interface TableRequest {
  readonly type: ResourceType;
  readonly crd: KubeObject | null;
  readonly now: string;
  /** Rows carry whole objects rather than their metadata. */
  readonly whole: boolean;
}

/** A list, or one object, as a Table. */
export function tableOf({ type, crd, now, whole }: TableRequest, body: JsonObject): JsonObject {
  const isList = body.kind === `${type.kind}List`;
  const columns = [column('Name', ({ metadata }) => metadata.name), ...columnsOf(type, crd)];
  const row = (object: KubeObject): JsonObject => ({
    cells: columns.map(({ type: cellType, cell }) =>
      cellType === 'date' ? age(cell(object), now) : (cell(object) ?? null),
    ),
    object: whole ? object : { kind: 'PartialObjectMetadata', apiVersion: 'meta.k8s.io/v1', metadata: object.metadata },
  });
  return {
    kind: 'Table',
    apiVersion: 'meta.k8s.io/v1',
    metadata: isList ? body.metadata : { resourceVersion: valueAt(body, 'metadata', 'resourceVersion') },
    columnDefinitions: columns.map(({ name, type: cellType, priority = 0 }, index) => ({
      ...{ name, type: cellType, priority },
      format: index === 0 ? 'name' : '',
      description: '',
    })),
    rows: ((isList ? body.items : [body]) as KubeObject[]).map(row),
  };
}
