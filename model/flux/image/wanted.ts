import { storedObject } from '../../kubernetes/cluster/stored-object.js';
import type { KubeObject } from '../../kubernetes/object.js';
import { remoteAt } from '../../remotes/remote.js';
import type { ClusterView } from '../../runtime/definition.js';
import { tagsAt } from './image-scan.js';
import { repositoryKey } from './policy-index.js';
import { policyError, selectTag } from './select-tag.js';

/** The tag that an ImagePolicy would pick from what its registry has now. Undefined if there is none to be known. */
export function wantedTag(cluster: ClusterView, policy: KubeObject): string | undefined {
  const spec = storedObject(cluster.tx, repositoryKey(policy))?.spec;
  if (typeof spec?.image !== 'string' || policyError(policy.spec ?? {})) return undefined;
  const tags = tagsAt(remoteAt(cluster, spec.image), spec);
  const selection = tags === 'assumed' ? undefined : selectTag(policy.spec ?? {}, tags);
  return selection && 'tag' in selection ? selection.tag : undefined;
}
