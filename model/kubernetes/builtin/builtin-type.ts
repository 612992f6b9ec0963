import type { JsonObject } from '../../../src/engine/json.js';
import { setOfPaths } from '../fields/field-set.js';
import { formatApiVersion, type KubeObject } from '../object.js';
import { asObject, withFields } from '../plain-data.js';
import type { ResourceType, ScalePaths, Strategy } from '../resource-type.js';
import { decodeGo, struct } from '../schema/go-types.js';
import { typeMeta } from '../schema/object-meta.js';
import type { Schema } from '../schema/schema.js';
import { subdomainName } from '../schema/validate-metadata.js';

interface Definition {
  readonly group?: string;
  readonly kind: string;
  readonly plural: string;
  readonly namespaced?: boolean;
  readonly fields: Readonly<Record<string, Schema>>;
  /** Defaults at the top level, and the conversion to the internal type. */
  readonly complete?: Schema['complete'];
  readonly strategy?: Partial<Strategy>;
  readonly scale?: ScalePaths;
  readonly fromStorage?: ResourceType['fromStorage'];
}

function baseStrategy(hasStatus: boolean): Strategy {
  return {
    nameRule: subdomainName,
    ignored: { main: hasStatus ? setOfPaths(['status']) : undefined, status: setOfPaths(['spec']) },
    unconditionalUpdate: true,
    prepareCreate: (object) => (hasStatus ? withFields(object, { status: {} }) : object),
    prepareUpdate: (object, old) => withFields(object, { status: old.status }),
    prepareStatusUpdate: (object, old) => withFields(object, { spec: old.spec }),
    validate: () => [],
  };
}

/** A built-in kind at `v1`, backed by a Go struct. */
export function defineBuiltin(definition: Definition): ResourceType {
  const { group = '', kind, plural, namespaced = true, fields, complete, scale } = definition;
  const apiVersion = formatApiVersion(group, 'v1');
  const schema = struct({ ...typeMeta, ...fields }, complete);
  const hasStatus = 'status' in fields;
  const decode = (body: JsonObject, live?: KubeObject | null): KubeObject =>
    decodeGo(schema, body, 'decode', live) as KubeObject;
  const type: ResourceType = {
    ...{ group, version: 'v1', apiVersion, kind, plural, namespaced, hasStatus, schema, scale, decode },
    schemaless: false,
    custom: false,
    strategy: { ...baseStrategy(hasStatus), ...definition.strategy },
    empty: asObject(decodeGo(schema, { apiVersion, kind }, 'encode')),
    atVersion: (other) => (other === apiVersion ? type : undefined),
    completeApplied: decode,
    encode: (object, live) => decodeGo(schema, object, 'encode', live) as KubeObject,
    toStorage: (object) => object,
    fromStorage: definition.fromStorage ?? ((stored) => stored),
  };
  return type;
}
