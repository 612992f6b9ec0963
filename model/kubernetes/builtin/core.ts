// Source: kubernetes/kubernetes v1.34.3, pkg/apis/{core,coordination}/validation/validation.go
// and pkg/registry/core/{configmap,secret,namespace}/strategy.go.
import { type Json, jsonEqual, valueAt } from '../../../src/engine/json.js';
import type { KubeObject } from '../object.js';
import { asList, asObject, entriesOf, mapFields, own, withFields } from '../plain-data.js';
import { labelName, nameCauses, namespaceFinalizerCauses } from '../schema/validate-metadata.js';
import { type Cause, causes } from '../status.js';
import type { KindRules } from './builtin-type.js';
import { dataKey } from './validation/formats.js';

const MAX_DATA_BYTES = 1_048_576;
const ACCOUNT_NAME = 'kubernetes.io/service-account.name';

const withoutNullBytes =
  (field: string) =>
  (stored: KubeObject): KubeObject =>
    stored[field]
      ? withFields(stored, { [field]: mapFields(asObject(stored[field]), (value) => value ?? '') })
      : stored;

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

export const configMap: KindRules = {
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
};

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
  const isTokenOfNobody =
    object.type === 'kubernetes.io/service-account-token' && !object.metadata.annotations?.[ACCOUNT_NAME];
  return [
    ...(old && old.type !== object.type ? [causes.invalid('type', object.type, 'field is immutable')] : []),
    ...dataCauses(object, { data: 'base64' }),
    ...(isTokenOfNobody ? [causes.required(`metadata.annotations[${ACCOUNT_NAME}]`)] : []),
    ...required.map((key) => causes.required(`data[${key}]`)),
  ];
}

export const secret: KindRules = {
  fromStorage: withoutNullBytes('data'),
  strategy: { validate: secretCauses, validateDecoded: frozenCauses },
};

export const lease: KindRules = {
  strategy: { createsOnUpdate: true, takesAnyFinalizer: true, unconditionalUpdate: false },
  check: (object) => {
    object.at('spec', 'leaseDurationSeconds').ifSet?.between(1, Infinity, 'must be greater than 0');
    object.at('spec').nonNegative('leaseTransitions');
  },
};

export const namespace: KindRules = {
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
};
