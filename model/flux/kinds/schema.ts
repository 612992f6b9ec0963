import type { Json, JsonObject } from '../../../src/engine/json.js';

export type Fields = Readonly<Record<string, JsonObject>>;
/** The fields, in releases from `from` up to but not including `until`. */
export type During = (from: string, fields: Fields, until?: string) => Fields;

export const text: JsonObject = { type: 'string' };
export const textOr = (value: Json): JsonObject => ({ type: 'string', default: value });

export function struct(properties: Fields, required: readonly string[] = []): JsonObject {
  const schema = { type: 'object', 'x-kubernetes-preserve-unknown-fields': true, properties };
  return required.length > 0 ? { ...schema, required } : schema;
}

export const localRef = struct({ name: text }, ['name']);
export const sourceRef = struct({ apiVersion: text, kind: text, name: text, namespace: text }, ['name']);
export const credentials: Fields = { secretRef: localRef, certSecretRef: localRef, proxySecretRef: localRef };
export const kubeConfig = struct({ secretRef: localRef, configMapRef: localRef });
export const cosign = struct({ provider: textOr('cosign'), secretRef: localRef });
export const chart: Fields = { chart: text, version: textOr('*'), sourceRef, verify: cosign };
export const strategy: Fields = { reconcileStrategy: textOr('ChartVersion') };

export const REMOTE_FIELDS = 'interval suspend timeout secretRef provider';
export const CONNECTION_FIELDS = 'certSecretRef proxySecretRef serviceAccountName insecure';
export const INSTALLER_FIELDS =
  'interval suspend timeout commonMetadata dependsOn healthCheckExprs kubeConfig serviceAccountName targetNamespace';

export const UNMODELLED_CONNECTION = {
  certSecretRef: 'the Secret must exist, and its certificates are taken to work',
  proxySecretRef: 'the Secret must exist, and the proxy is taken to work',
};
