// Source: kubernetes/kubernetes v1.34.3, pkg/apis/core/{v1/defaults.go,v1/conversion.go,validation/validation.go}
// and pkg/registry/core/{configmap,secret,namespace,serviceaccount}/strategy.go.
import { type Json, type JsonObject, jsonEqual, valueAt } from '../../../src/engine/json.js';
import type { KubeObject } from '../object.js';
import {
  asList,
  asObject,
  entriesOf,
  isBase64,
  isEmpty,
  isList,
  mapFields,
  own,
  withFields,
  withPath,
} from '../plain-data.js';
import {
  always,
  atomic,
  defaults,
  each,
  flag,
  keyedList,
  listOf,
  mapOf,
  pointer,
  struct,
  text,
} from '../schema/go-types.js';
import { conditions } from '../schema/object-meta.js';
import type { Schema } from '../schema/schema.js';
import { labelName, nameCauses, nameRule, namespaceFinalizerCauses } from '../schema/validate-metadata.js';
import { type Cause, causes } from '../status.js';
import { defineBuiltin } from './builtin-type.js';

const MAX_DATA_BYTES = 1_048_576;

/** Go's []byte, in base64. A null is stored as null, but a read shows it as the empty string. */
const bytes: Schema = {
  type: 'string',
  nullable: true,
  canonical: (value) => {
    if (isList(value) && value.every(Number.isInteger)) return Buffer.from(value as number[]).toString('base64');
    const encoded = typeof value === 'string' ? value.replace(/[\r\n]/g, '') : '!';
    return isBase64(encoded) ? encoded : undefined;
  },
};

const withoutNullBytes =
  (field: string) =>
  (stored: KubeObject): KubeObject =>
    stored[field]
      ? withFields(stored, { [field]: mapFields(asObject(stored[field]), (value) => value ?? '') })
      : stored;

const dataKey = nameRule(
  '[-._a-zA-Z0-9]+',
  253,
  "a valid config key must consist of alphanumeric characters, '-', '_' or '.'",
  ['key.name', 'KEY_NAME', 'key-name'],
);

function frozenCauses(object: KubeObject, old: KubeObject): Cause[] {
  if (old.immutable !== true) return [];
  return ['immutable', 'data', 'binaryData']
    .filter((field) => !jsonEqual(object[field], old[field]))
    .map((field) => causes.forbidden(field, 'field is immutable when `immutable` is set'));
}

function dataCauses(object: KubeObject, encodings: Record<string, BufferEncoding>): Cause[] {
  const found: Cause[] = [];
  let size = 0;
  for (const [field, encoding] of Object.entries(encodings)) {
    for (const [key, value] of entriesOf(asObject(object[field]))) {
      found.push(...nameCauses(dataKey, `${field}[${key}]`, key));
      size += Buffer.byteLength(String(value ?? ''), encoding);
    }
  }
  return size > MAX_DATA_BYTES
    ? [...found, causes.tooLong(object.kind === 'Secret' ? 'data' : '[]', MAX_DATA_BYTES)]
    : found;
}

export const configMapType = defineBuiltin({
  kind: 'ConfigMap',
  plural: 'configmaps',
  fields: { immutable: pointer(flag), data: mapOf(text), binaryData: mapOf(bytes) },
  fromStorage: withoutNullBytes('binaryData'),
  strategy: {
    // The server defaults `data` to an empty map, so a missing `data` equals an empty one.
    validateDecoded: (object, old) =>
      frozenCauses({ ...object, data: object.data ?? {} }, { ...old, data: old.data ?? {} }),
    validate: (object) => [
      ...dataCauses(object, { data: 'utf8', binaryData: 'base64' }),
      ...entriesOf(asObject(object.data))
        .filter(([key]) => valueAt(object.binaryData, key) !== undefined)
        .map(([key]) => causes.invalid(`data[${key}]`, key, 'duplicate of key present in binaryData')),
    ],
  },
});

const REQUIRED_KEYS = new Map<Json | undefined, readonly string[]>([
  ['kubernetes.io/dockercfg', ['.dockercfg']],
  ['kubernetes.io/dockerconfigjson', ['.dockerconfigjson']],
  ['kubernetes.io/ssh-auth', ['ssh-privatekey']],
  ['kubernetes.io/tls', ['tls.crt', 'tls.key']],
]);

/** Whether a Docker configuration parses is not checked: the checker replaces Secret values with placeholders. */
function secretCauses(object: KubeObject, old: KubeObject | null): Cause[] {
  const missing = (keys: readonly string[]): string[] =>
    keys.filter((key) => own(asObject(object.data), key) === undefined);
  const noLogin = object.type === 'kubernetes.io/basic-auth' && missing(['username', 'password']).length === 2;
  const required = noLogin ? ['username', 'password'] : missing(REQUIRED_KEYS.get(object.type) ?? []);
  return [
    ...(old && old.type !== object.type ? [causes.invalid('type', object.type, 'field is immutable')] : []),
    ...dataCauses(object, { data: 'base64' }),
    ...required.map((key) => causes.required(`data[${key}]`)),
  ];
}

function foldStringData(object: JsonObject): JsonObject {
  if (!object.stringData) return object;
  const encoded = mapFields(asObject(object.stringData), (value) => Buffer.from(String(value)).toString('base64'));
  return withFields(object, {
    data: isEmpty(encoded) ? object.data : withFields(asObject(object.data), encoded),
    stringData: undefined,
  });
}

export const secretType = defineBuiltin({
  kind: 'Secret',
  plural: 'secrets',
  fields: { immutable: pointer(flag), data: mapOf(bytes), stringData: mapOf(text), type: text },
  fromStorage: withoutNullBytes('data'),
  complete: (object) => foldStringData(defaults({ type: 'Opaque' })(object)),
  strategy: { validate: secretCauses, validateDecoded: frozenCauses },
});

export const localReference: Schema = atomic(struct({ name: { ...text, default: '' } }));

export const serviceAccountType = defineBuiltin({
  kind: 'ServiceAccount',
  plural: 'serviceaccounts',
  fields: {
    secrets: keyedList(
      atomic(struct(each(text, 'kind namespace name uid apiVersion resourceVersion fieldPath'))),
      'name',
    ),
    imagePullSecrets: listOf(localReference),
    automountServiceAccountToken: pointer(flag),
  },
});

export const namespaceType = defineBuiltin({
  kind: 'Namespace',
  plural: 'namespaces',
  namespaced: false,
  fields: {
    spec: always(struct({ finalizers: listOf(text) })),
    status: always(
      struct({ phase: text, conditions: conditions('lastTransitionTime') }, defaults({ phase: 'Active' })),
    ),
  },
  complete: (object) => {
    const name = valueAt(object, 'metadata', 'name');
    return name ? withPath(object, ['metadata', 'labels', 'kubernetes.io/metadata.name'], name) : object;
  },
  strategy: {
    nameRule: labelName,
    validate: ({ metadata, spec, status }, old, statusOnly) => {
      if (!old) return asList(spec?.finalizers).map(String).flatMap(namespaceFinalizerCauses);
      const [phase, when] = metadata.deletionTimestamp ? ['Terminating', 'not empty'] : ['Active', 'empty'];
      const problem = `may only be '${phase}' if \`deletionTimestamp\` is ${when}`;
      return statusOnly && status?.phase !== phase ? [causes.invalid('status.Phase', status?.phase, problem)] : [];
    },
    prepareCreate: (object) => {
      const given = asList(object.spec?.finalizers);
      const finalizers = given.includes('kubernetes') ? given : [...given, 'kubernetes'];
      return withFields(object, { spec: { finalizers }, status: { phase: 'Active' } });
    },
    prepareUpdate: (object, old) => withFields(object, { spec: old.spec, status: old.status }),
  },
});
