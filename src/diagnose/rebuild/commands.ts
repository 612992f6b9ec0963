import { type KubeObject, type ObjectKey, parseKey } from '../../../model/kubernetes/object.js';
import { resourceName } from '../read/kinds.js';

export function getCommand(key: ObjectKey, output = ''): string {
  const { kind, namespace, name } = parseKey(key);
  return ['kubectl get', resourceName(kind), name, namespace && `-n ${namespace}`, output].filter(Boolean).join(' ');
}

/** Prints a Kustomization's manifests, in a clone of its repository. */
export function buildCommand({ metadata: { name, namespace }, spec }: KubeObject): string {
  const path = /^[\w./-]{1,200}$/.exec(String(spec?.path ?? ''))?.[0] ?? '.';
  return `flux build kustomization ${name} -n ${namespace} --path ${path}`;
}

export const IN_FULL = '-o yaml --show-managed-fields';
