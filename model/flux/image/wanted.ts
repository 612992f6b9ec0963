import { storedObject } from '../../kubernetes/cluster/stored-object.js';
import type { KubeObject } from '../../kubernetes/object.js';
import { remoteAt } from '../../remotes/remote.js';
import type { ClusterView } from '../../runtime/definition.js';
import { attempt } from '../common/calls.js';
import { installed } from '../source/installed.js';
import { BEHAVIOURS } from './behaviours.js';
import { tagsAt } from './image-scan.js';
import { repositoryKey } from './policy-index.js';
import { policyError, selectTag } from './select-tag.js';

/** The tag that an ImagePolicy would pick from what its registry has now. Undefined if there is none to be known. */
export function wantedTag(cluster: ClusterView, policy: KubeObject): string | undefined {
  const spec = storedObject(cluster.tx, repositoryKey(policy))?.spec;
  if (typeof spec?.image !== 'string' || policyError(policy.spec ?? {})) return undefined;
  const { image } = spec;
  const scan = attempt(() => tagsAt(remoteAt(cluster, image), spec));
  if (scan.failure || scan.value === 'assumed') return undefined;
  const selection = selectTag(policy.spec ?? {}, scan.value, installed(cluster, BEHAVIOURS).settings.behaviours);
  return 'tag' in selection ? selection.tag : undefined;
}
