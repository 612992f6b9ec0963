// Source: kubernetes/apiextensions-apiserver v0.34.3, pkg/registry/customresource/{strategy,status_strategy}.go
// and pkg/apiserver/customresource_handler.go. Conversion between versions is the `None` strategy.

import { isJsonObject, type Json, type JsonObject, jsonEqual, valueAt } from '../../src/engine/json.js';
import { withEntries } from './fields/field-manager.js';
import { setOfPaths } from './fields/field-set.js';
import { type KubeObject, parseApiVersion } from './object.js';
import { asList, asObject, withFields } from './plain-data.js';
import type { ResourceType, ScalePaths, Strategy } from './resource-type.js';
import type { Schema } from './schema/schema.js';
import { fillDefaults, pruneUnknown, structural } from './schema/structural.js';
import { pathSegmentName, subdomainName } from './schema/validate-metadata.js';
import { schemaCauses } from './schema/validate-schema.js';
import { type Cause, causes } from './status.js';

const OPEN: Schema = structural({ 'x-kubernetes-preserve-unknown-fields': true });

function replicaCauses(object: KubeObject, path: readonly string[]): Cause[] {
  const field = `.${path.join('.')}`;
  const parent = valueAt(object, ...path.slice(0, -1)) ?? {};
  const replicas = valueAt(object, ...path);
  if (!isJsonObject(parent) || (replicas !== undefined && !Number.isInteger(replicas))) {
    return [causes.invalid(field, 0, `${field} accessor error: the value is not an integer`)];
  }
  return Number(replicas) < 0 ? [causes.invalid(field, replicas, 'should be a non-negative integer')] : [];
}

function customStrategy(schema: Schema, hasStatus: boolean, scale?: ScalePaths): Strategy {
  return {
    nameRule: subdomainName,
    ignored: { main: hasStatus ? setOfPaths(['status']) : undefined, status: setOfPaths(['spec']) },
    unconditionalUpdate: false,
    prepareCreate: (object) => (hasStatus ? withFields(object, { status: undefined }) : object),
    prepareUpdate: (object, old) => (hasStatus ? withFields(object, { status: old.status }) : object),
    prepareStatusUpdate: (object, old) =>
      withEntries(withFields(old, { status: object.status }), object.metadata.managedFields),
    raisesGeneration: (object, old) => !jsonEqual({ ...object, metadata: null }, { ...old, metadata: null }),
    validate: (object, old, statusOnly) => [
      ...(schema === OPEN ? [] : schemaCauses(schema, object, old, statusOnly)),
      ...(scale && !statusOnly ? replicaCauses(object, scale.specReplicas) : []),
      ...(scale ? replicaCauses(object, scale.statusReplicas) : []),
    ],
  };
}

function scalePaths(scale: JsonObject): ScalePaths {
  const keys = (path: Json | undefined): string[] => String(path).split('.').slice(1);
  return {
    specReplicas: keys(scale.specReplicasPath),
    statusReplicas: keys(scale.statusReplicasPath),
    selector: (object) =>
      scale.labelSelectorPath ? String(valueAt(object, ...keys(scale.labelSelectorPath)) ?? '') : '',
  };
}

function codec(schema: Schema): Pick<ResourceType, 'decode' | 'completeApplied' | 'encode'> {
  return {
    encode: (object) => object,
    decode: (body) => fillDefaults(schema, pruneUnknown(schema, body)) as KubeObject,
    completeApplied: (merged) => fillDefaults(schema, merged) as KubeObject,
  };
}

interface Versioning {
  readonly version: string;
  readonly storage: string;
  sibling(version: string): ResourceType | undefined;
}

export function customType(crd: KubeObject, { version, storage, sibling }: Versioning): ResourceType {
  const spec = asObject(crd.spec);
  const [group, kind] = [String(spec.group), String(valueAt(spec, 'names', 'kind'))];
  const definition = asList(spec.versions).find((entry) => valueAt(entry, 'name') === version);
  const source = valueAt(definition, 'schema', 'openAPIV3Schema');
  const schema = source ? structural(source) : OPEN;
  const hasStatus = Boolean(valueAt(definition, 'subresources', 'status'));
  const scaling = valueAt(definition, 'subresources', 'scale');
  const scale = scaling ? scalePaths(asObject(scaling)) : undefined;
  const apiVersion = `${group}/${version}`;
  const atVersion = (other: string): ResourceType | undefined =>
    other.startsWith(`${group}/`) ? sibling(other.slice(group.length + 1)) : undefined;
  const convert = (object: KubeObject, target: ResourceType): KubeObject =>
    pruneUnknown(target.schema, withFields(object, { apiVersion: target.apiVersion })) as KubeObject;
  const type: ResourceType = {
    ...{ group, version, apiVersion, kind, hasStatus, schema, atVersion },
    plural: String(valueAt(spec, 'names', 'plural')),
    namespaced: spec.scope !== 'Cluster',
    schemaless: !source,
    custom: true,
    strategy: customStrategy(schema, hasStatus, scale),
    scale,
    empty: { apiVersion, kind },
    ...codec(schema),
    toStorage: (object) => (version === storage ? object : convert(object, sibling(storage) ?? type)),
    fromStorage: (stored) => {
      // Reads are defaulted by the schema of the version stored, not of the one asked for.
      const decoded = (atVersion(stored.apiVersion) ?? type).decode(stored);
      return stored.apiVersion === apiVersion ? decoded : convert(decoded, type);
    },
  };
  return type;
}

type Names = Pick<ResourceType, 'apiVersion' | 'kind' | 'plural' | 'namespaced' | 'custom'>;

export function schemalessType(names: Names, atVersion: ResourceType['atVersion']): ResourceType {
  const { apiVersion, kind, custom } = names;
  const open = codec(OPEN);
  return {
    ...names,
    ...parseApiVersion(apiVersion),
    hasStatus: true,
    schemaless: true,
    schema: OPEN,
    // Each built-in kind has its own rule for names (RBAC allows colons), so only the common one is applied.
    strategy: {
      ...customStrategy(OPEN, true),
      ...(!custom && { nameRule: pathSegmentName, unconditionalUpdate: true }),
    },
    empty: { apiVersion, kind },
    atVersion,
    ...open,
    ...(!custom && { completeApplied: open.decode }),
    toStorage: (object, previous) => withFields(object, { apiVersion: previous?.apiVersion ?? apiVersion }),
    fromStorage: (stored) => withFields(open.decode(stored), { apiVersion }),
  };
}
