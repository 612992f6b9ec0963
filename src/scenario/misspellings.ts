import { ALL_FLUX_KINDS, isFluxGroup } from '../../model/flux/kinds.js';
import { isGoneFor } from '../../model/flux/kubernetes-versions.js';
import { OTHER_GROUPS, otherVersionOf } from '../../model/kubernetes/builtin/api-versions.js';
import { BUILTIN_RESOURCES } from '../../model/kubernetes/builtin/catalog.js';
import { displayKey, type KubeObject, keyOf, parseKey } from '../../model/kubernetes/object.js';
import { meantFor } from './suggest.js';

const KINDS = [...BUILTIN_RESOURCES, ...ALL_FLUX_KINDS];

/**
 * Misspelt groups and kinds, which a real server would refuse but the model accepts. Only a name close to a
 * known one counts, because any other may belong to a later release.
 */
export function misspellingsIn(manifest: KubeObject): string[] {
  const { kind, group } = parseKey(keyOf(manifest));
  const refusal = (what: string, written: string, meant: string | undefined): string[] =>
    meant === undefined
      ? []
      : [
          `A real server would refuse ${displayKey(keyOf(manifest))}, as it has no ${what} "${written}"; did you mean "${meant}"?`,
        ];
  const siblings = KINDS.filter((other) => other.group === group).map((other) => other.kind);
  if (siblings.length === 0) {
    // A CRD's group has a dot.
    const mayExist = group.includes('.') || OTHER_GROUPS.includes(group);
    return mayExist ? [] : refusal('group', group, KINDS.find((other) => other.kind === kind)?.group);
  }
  // The server itself refuses a kind that one of Flux's groups does not have.
  return siblings.includes(kind) || isFluxGroup(group) ? [] : refusal('kind', kind, meantFor(kind, siblings));
}

/** A sentence if the modelled server has the built-in kind only in other versions, and the cluster may have this one. */
export function removedVersionOf(flux: string, manifest: KubeObject): string[] {
  const isAssumed = otherVersionOf(manifest) !== undefined && !isGoneFor(flux, manifest);
  return isAssumed
    ? [`The cluster serves ${manifest.kind} in ${manifest.apiVersion}, which Kubernetes 1.34 does not.`]
    : [];
}
