// Source: controlplaneio-fluxcd/flux-operator v0.58.1 internal/controller/resourceset_manager.go.
import { jsonEqual } from '../../../src/engine/json.js';
import { type KubeObject, keyOf } from '../../kubernetes/object.js';
import { openCrd } from '../../kubernetes/open-crd.js';
import { asList } from '../../kubernetes/plain-data.js';
import { prebuiltPath } from '../../remotes/prebuilt.js';
import type { Model, Watch } from '../../runtime/definition.js';
import type { Scenario } from '../../world/scenario.js';
import { fluxSettings } from '../common/process-settings.js';
import { fluxController } from '../common/reconcile-chart.js';
import { BEHAVIOURS } from '../kustomize/behaviours.js';
import { NEWEST } from '../releases.js';
import { INPUT_PROVIDER, isDisabled, isResourceSet, OPERATOR, OPERATOR_GROUP, RESOURCE_SET } from './kinds.js';
import { type Context, finalize, work } from './work.js';

/** The operator applies with the newest fluxcd/pkg, but heeds none of kustomize-controller's own annotations. */
const NOT_ITS_OWN = ['ssaPolicyKeys', 'ssaMergeKey', 'reconcileDisabledKey', 'pruningSparesIgnored'];

/** Only a repository's reader expands templates. */
function hasExpansions({ remotes, timeline }: Scenario): boolean {
  const commits = timeline.flatMap(({ action }) => (action.type === 'commit' ? [action] : []));
  const folder = prebuiltPath(RESOURCE_SET, '');
  return [...Object.values(remotes), ...commits].some(({ files = {} }) =>
    Object.keys(files).some((path) => path.startsWith(folder)),
  );
}

const providerWatch: Watch = {
  kind: INPUT_PROVIDER,
  passes: (before, after) => !jsonEqual(before?.spec, after?.spec),
  map: ({ metadata }, cached) =>
    cached(RESOURCE_SET)
      .filter((one) => one.metadata.namespace === metadata.namespace && asList(one.spec?.inputsFrom).length > 0)
      .map(keyOf),
};

const resourceSets = fluxController<Context>({
  name: 'resourceset',
  kind: RESOURCE_SET,
  passes: (before, after) =>
    before?.metadata.generation !== after?.metadata.generation ||
    !jsonEqual(before?.metadata.annotations, after?.metadata.annotations),
  watches: [providerWatch],
  finalizer: () => 'patch',
  wholeStatus: () => true,
  work,
  finalize,
});

/**
 * Stands in for the operator's own definition. The operator marks a new ResourceSet as progressing within
 * milliseconds, so here it is so from the start, and no health check sees it without a status.
 */
export function resourceSetCrd(): KubeObject {
  const crd = openCrd(OPERATOR_GROUP, { kind: 'ResourceSet', plural: 'resourcesets' }, 'Namespaced', ['v1']);
  const open = { type: 'object', 'x-kubernetes-preserve-unknown-fields': true };
  const schema = {
    openAPIV3Schema: { ...open, properties: { status: { ...open, default: { observedGeneration: -1 } } } },
  };
  const versions = [{ name: 'v1', served: true, storage: true, subresources: { status: {} }, schema }];
  return { ...crd, spec: { ...crd.spec, versions } };
}

export const operatorModel: Model = {
  processes: [
    {
      name: OPERATOR,
      controllers: [resourceSets],
      settings: (_, scenario) =>
        hasExpansions(scenario)
          ? fluxSettings(OPERATOR, BEHAVIOURS, NEWEST.flux, { ...scenario, without: NOT_ITS_OWN })
          : undefined,
    },
  ],
  isStatic: (object) => isResourceSet(object) && isDisabled(object),
  unmodelled: (manifest, { scenario }) =>
    isResourceSet(manifest) && !hasExpansions(scenario)
      ? ['A ResourceSet is expanded only in a repository. In a scenario it makes nothing, and counts as healthy.']
      : [],
};
