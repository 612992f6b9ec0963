import { type Json, type JsonObject, valueAt } from '../../../src/engine/json.js';
import { setOfPaths } from '../fields/field-set.js';
import { type KubeObject, parseApiVersion } from '../object.js';
import { asObject, withFields } from '../plain-data.js';
import type { ResourceType, ScalePaths, Strategy } from '../resource-type.js';
import { decodeGo, tryDecodeGo, Undecodable } from '../schema/go-types.js';
import type { Schema } from '../schema/schema.js';
import { subdomainName } from '../schema/validate-metadata.js';
import { withPodSpec } from './pod-spec-path.js';
import { sameMeaning } from './quantity.js';
import { inEach } from './struct-defaults.js';
import { Field } from './validation/field.js';

type Check = (object: Field, old: KubeObject | null) => void;

/** What a built-in kind does beyond having a Go type. */
export interface KindRules {
  readonly strategy?: Partial<Strategy>;
  /** Validates a create, or an update of the object itself. */
  readonly check?: Check;
  readonly checkStatus?: Check;
  readonly scale?: ScalePaths;
  readonly fromStorage?: ResourceType['fromStorage'];
  /** Sentences for the report, on what depends on the cluster. */
  takesForGranted?(object: KubeObject): string[];
}

export interface Definition extends KindRules {
  readonly apiVersion: string;
  readonly kind: string;
  readonly plural: string;
  readonly namespaced: boolean;
  readonly schema: Schema;
}

export const whenSpecChanges = (object: KubeObject, old: KubeObject): boolean => !sameMeaning(object.spec, old.spec);

/** Their feature gate is off, so the server drops them. Source: kubernetes v1.34.3, pkg/api/pod/util.go. */
function withoutRestartRules(spec: JsonObject): JsonObject {
  const plain = (container: JsonObject): JsonObject =>
    withFields(container, { restartPolicy: undefined, restartPolicyRules: undefined });
  const unlessSidecar = (container: JsonObject): JsonObject =>
    container.restartPolicy === 'Always' ? container : plain(container);
  return inEach(inEach(spec, 'containers', plain), 'initContainers', unlessSidecar);
}

function baseStrategy({ schema, check, checkStatus }: Definition): Strategy {
  const status = schema.fields?.get('status');
  const blank = status && decodeGo(status, {}, 'encode');
  return {
    nameRule: subdomainName,
    ignored: { main: status && setOfPaths(['status']), status: setOfPaths(['spec']) },
    unconditionalUpdate: true,
    prepareCreate: (object) => withFields(object, { status: blank }),
    prepareUpdate: (object, old) => withFields(object, { status: old.status }),
    prepareStatusUpdate: (object, old) => withFields(object, { spec: old.spec }),
    validate: (object, old, statusOnly) =>
      Field.check(object, (root) => (statusOnly ? checkStatus : check)?.(root, old)),
  };
}

/** A built-in kind at one API version, backed by a Go struct. */
export function defineBuiltin(definition: Definition): ResourceType {
  const { apiVersion, kind, plural, namespaced, schema, scale, fromStorage = (stored) => stored } = definition;
  const decode = (body: JsonObject, live?: KubeObject | null): KubeObject =>
    decodeGo(schema, body, 'decode', live) as KubeObject;
  const encode = (object: JsonObject, live?: KubeObject | null): KubeObject =>
    decodeGo(schema, object, 'encode', live) as KubeObject;
  /** An object of another version keeps only the top-level fields that have this version's form. */
  const converted = (stored: KubeObject): KubeObject => {
    const fitting = Object.entries(stored).filter(([key]) => fitsAlone(schema, key, valueAt(stored, key)));
    return encode(decode({ ...Object.fromEntries(fitting), apiVersion }));
  };
  const strategy = { ...baseStrategy(definition), ...definition.strategy };
  const type: ResourceType = {
    ...{ ...parseApiVersion(apiVersion), apiVersion, kind, plural, namespaced, schema, scale, decode, encode },
    hasStatus: schema.fields?.has('status') === true,
    schemaless: false,
    custom: false,
    strategy: {
      ...strategy,
      prepareCreate: (object) => strategy.prepareCreate(withPodSpec(object, withoutRestartRules)),
      prepareUpdate: (object, old) => strategy.prepareUpdate(withPodSpec(object, withoutRestartRules), old),
    },
    empty: asObject(encode({ apiVersion, kind })),
    atVersion: (other) => (other === apiVersion ? type : undefined),
    completeApplied: decode,
    toStorage: (object) => object,
    fromStorage: (stored) => fromStorage(stored.apiVersion === apiVersion ? stored : converted(stored)),
  };
  return type;
}

function fitsAlone(schema: Schema, key: string, value: Json | undefined): boolean {
  return !(tryDecodeGo(schema, { [key]: value }, 'encode') instanceof Undecodable);
}
