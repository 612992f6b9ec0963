import { OPERATOR } from '../../model/flux/operator/kinds.js';
import { type KubeObject, keyOf } from '../../model/kubernetes/object.js';
import type { Files } from '../../model/remotes/content.js';
import type { Action, Manifests } from '../../model/world/action.js';
import type { TimelineStep } from '../../model/world/scenario.js';
import { DAY } from '../engine/duration.js';
import type { Survey } from './assume/survey.js';

/** Long enough for any cluster that converges to have done so. Idle time adds no states to a search. */
export const CHANGE_AT = DAY;
/** Source: flux2 v2.9.4 pkg/manifestgen/sync/sync.go. */
const GENERATED_FIELDS = ['interval', 'url', 'ref', 'secretRef', 'path', 'prune', 'sourceRef'];

/** `flux bootstrap` applies the source and the root Kustomization, as their overlay leaves them. */
export function bootstrapSteps({ walk }: Survey, seeds: Manifests): TimelineStep[] {
  const { source, root, isSynthetic, isByOperator } = walk.bootstrap;
  const sync = [source, root].map(({ manifest }) => {
    const own = walk.objects.find(
      ({ by, manifest: other }) => by === keyOf(root.manifest) && keyOf(other) === keyOf(manifest),
    );
    return walk.sources.unpinned(own?.manifest ?? manifest, walk.inventory);
  });
  const apply = (manager: string, manifests: Manifests): TimelineStep => ({
    at: 0,
    action: { type: 'apply', manager, manifests },
    location: root.location,
  });
  const own = apply(isByOperator ? OPERATOR : 'kustomize-controller', [
    ...seeds.map(({ sops: _, ...seed }) => seed),
    ...sync,
  ]);
  // The CLI stays an owner of what it generated. Fields that it does not generate were added in Git afterwards.
  return isSynthetic || isByOperator ? [own] : [own, apply('flux', sync.map(asGenerated))];
}

function asGenerated({ apiVersion, kind, metadata: { name, namespace }, spec }: KubeObject): KubeObject {
  const fields = Object.entries(spec ?? {}).filter(([field]) => GENERATED_FIELDS.includes(field));
  return { apiVersion, kind, metadata: { name, namespace }, spec: Object.fromEntries(fields) };
}

export function commitSteps(remotes: readonly string[], base: Files, head: Files, upgrade?: string): TimelineStep[] {
  const files = { ...Object.fromEntries(Object.keys(base).map((path) => [path, null])), ...head };
  const actions = remotes.map((remote): Action => ({ type: 'commit', remote, files }));
  if (upgrade) actions.push({ type: 'upgrade', flux: upgrade });
  return actions.map((action) => ({ at: CHANGE_AT, action }));
}
