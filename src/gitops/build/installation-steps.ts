import { fluxKindOf } from '../../../model/flux/kinds.js';
import { isResourceSet, OPERATOR, RESOURCE_SET } from '../../../model/flux/operator/kinds.js';
import { resourceSetCrd } from '../../../model/flux/operator/model.js';
import { CRD_KIND, groupKindOf, type KubeObject, objectKey } from '../../../model/kubernetes/object.js';
import type { Action } from '../../../model/world/action.js';
import type { TimelineStep } from '../../../model/world/scenario.js';
import type { Survey } from '../assume/survey.js';

/** What a commit does to Flux itself. The models stand for Flux, so no Kustomization applies that. */
export function installationSteps(at: number, commit: Survey, before?: Survey): TimelineStep[] {
  const { stopped } = commit.walk.controllers;
  const started = [...(before?.walk.controllers.stopped.keys() ?? [])].filter((name) => !stopped.has(name));
  const needsCrd = commit.manifests.some(isResourceSet) && !commit.definedKinds.has(RESOURCE_SET);
  const actions: Action[] = [
    ...[...stopped].map(([controller, because]): Action => ({ type: 'stop', controller, because })),
    ...started.map((controller): Action => ({ type: 'restart', controller })),
    ...(needsCrd ? [byOperator([resourceSetCrd()])] : []),
    ...(before ? [...removals(commit, before), ...resync(commit, before)] : []),
  ];
  return actions.map((action) => ({ at, action }));
}

/** It applies with fluxcd/pkg's ssa, which always takes fields from other managers. */
const byOperator = (manifests: KubeObject[]): Action => ({ type: 'apply', manager: OPERATOR, force: true, manifests });

/** A component that the change takes away takes its definitions along. That matters for the kinds that stay in use. */
function removals({ walk, manifests }: Survey, before: Survey): Action[] {
  const gone = walk.controllers.absentKinds.filter((kind) => !before.walk.controllers.absentKinds.includes(kind));
  const inUse = new Set(manifests.filter((manifest) => gone.includes(groupKindOf(manifest))).map(fluxKindOf));
  return [...inUse].map((kind) => ({
    type: 'delete',
    object: objectKey(CRD_KIND, '', `${kind?.plural}.${kind?.group}`),
  }));
}

/** The operator applies the root and its source again when the FluxInstance changes them. */
function resync(...commits: readonly [after: Survey, before: Survey]): Action[] {
  const [after = [], before = []] = commits.map(({ walk: { bootstrap, sources, inventory } }) =>
    bootstrap.isByOperator
      ? [bootstrap.source, bootstrap.root].map(({ manifest }) => sources.unpinned(manifest, inventory))
      : [],
  );
  return after.length > 0 && JSON.stringify(after) !== JSON.stringify(before) ? [byOperator(after)] : [];
}
