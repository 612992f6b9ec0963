import type { Json, JsonObject } from '../../../src/engine/json.js';

export type SchemaFields = Readonly<Record<string, JsonObject>>;
/** The fields, in releases from `from` up to but not including `until`. */
export type During = (from: string, fields: SchemaFields, until?: string) => SchemaFields;

export const text: JsonObject = { type: 'string' };
export const textOr = (value: Json): JsonObject => ({ type: 'string', default: value });

export function struct(properties: SchemaFields, required: readonly string[] = []): JsonObject {
  const schema = { type: 'object', 'x-kubernetes-preserve-unknown-fields': true, properties };
  return required.length > 0 ? { ...schema, required } : schema;
}

export const localRef = struct({ name: text }, ['name']);
export const sourceRef = struct({ apiVersion: text, kind: text, name: text, namespace: text }, ['name']);
export const cosign = struct({ provider: textOr('cosign'), secretRef: localRef });
export const chartFields: SchemaFields = { chart: text, version: textOr('*'), sourceRef, verify: cosign };
export const strategy: SchemaFields = { reconcileStrategy: textOr('ChartVersion') };

export const REMOTE_FIELDS = 'interval suspend timeout secretRef provider';

/** What the kinds that connect to a remote have in common. */
export const connection = {
  fields: `${REMOTE_FIELDS} certSecretRef proxySecretRef serviceAccountName insecure`,
  schema: { secretRef: localRef, certSecretRef: localRef, proxySecretRef: localRef },
  unmodelled: {
    certSecretRef: 'the Secret must exist, and its certificates are taken to work',
    proxySecretRef: 'the Secret must exist, and the proxy is taken to work',
  },
};

const SELECTS_ALL = 'the rule is taken to match, whatever the labels and annotations';

/** What Kustomization and HelmRelease have in common. */
export const installer = {
  fields:
    'interval suspend timeout commonMetadata dependsOn healthCheckExprs kubeConfig serviceAccountName targetNamespace',
  schema: { kubeConfig: struct({ secretRef: localRef, configMapRef: localRef }) },
  /** `ignoreRules` is the field with the rules for drift that is tolerated. */
  unmodelled: (ignoreRules: string) => ({
    kubeConfig: 'the other cluster is taken to accept everything',
    healthCheckExprs: 'objects are judged by kstatus alone',
    'dependsOn.readyExpr': 'the dependency must be Ready instead',
    [`${ignoreRules}.target.labelSelector`]: SELECTS_ALL,
    [`${ignoreRules}.target.annotationSelector`]: SELECTS_ALL,
  }),
};
