import { textAt } from '../../../model/flux/kinds/references.js';
import { groupKindOf, type KubeObject, keyOf, type ObjectKey, parseKey } from '../../../model/kubernetes/object.js';
import { meantFor } from '../../scenario/suggest.js';
import type { Survey } from './survey.js';

/** Source: kustomize api/v0.21.1 hasher/hasher.go. */
const GENERATOR_SUFFIX = /-[2456789bcdfghkmt]{10}$/;

/** Whether something like an ExternalSecret, a SealedSecret or a Certificate names the Secret. */
export function hasMaker({ manifests, created }: Survey, key: ObjectKey): boolean {
  const { groupKind, namespace, name } = parseKey(key);
  const makes = ({ apiVersion, metadata, spec }: KubeObject): boolean =>
    /\..*\//.test(apiVersion) &&
    !/(k8s|fluxcd)\.io\//.test(apiVersion) &&
    metadata.namespace === namespace &&
    [metadata.name, textAt(spec, 'target', 'name'), textAt(spec, 'secretName')].includes(name);
  return groupKind === 'Secret' && !created.has(key) && manifests.some(makes);
}

/**
 * Whether the repository has a Secret that was meant for this missing one, which is then not made some other way.
 * Either kustomize added a hash to its name, or it is among `added`, unused, and has nearly the name or another namespace.
 */
export function isMisnamed(survey: Survey, key: ObjectKey, added: readonly ObjectKey[]): boolean {
  const { namespace, name } = parseKey(key);
  const isUnused = (secret: KubeObject): boolean => {
    const own = secret.metadata;
    const isNear = (other: KubeObject): boolean =>
      other !== secret && (own.name !== name || (other.metadata.namespace ?? own.namespace) === own.namespace);
    const names = (other: KubeObject): boolean =>
      JSON.stringify({ ...other, metadata: null }).includes(`"${own.name}"`);
    // Annotations and labels are how a Secret is copied to other namespaces.
    return !own.annotations && !own.labels && !survey.manifests.filter(isNear).some(names);
  };
  const isMeant = (secret: KubeObject): boolean => {
    const own = secret.metadata;
    const isBeside = own.namespace === namespace;
    if (isBeside && own.name.replace(GENERATOR_SUFFIX, '') === name) return true;
    const isAlike = isBeside ? meantFor(name, [own.name]) !== undefined : own.name === name;
    return isAlike && added.includes(keyOf(secret)) && isUnused(secret);
  };
  return survey.manifests.some((one) => groupKindOf(one) === 'Secret' && isMeant(one)) && !hasMaker(survey, key);
}
