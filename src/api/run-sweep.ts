import { FLUX_KINDS, isFluxKind } from '../../model/flux/kinds.js';
import { MODELS } from '../../model/world/models.js';
import type { Scenario } from '../../model/world/scenario.js';
import { behaviourKey } from '../analysis/behaviour-key.js';
import { valueAt } from '../engine/json.js';
import { appliedManifests, remoteManifests } from '../scenario/scenario-manifests.js';
import type { Job } from './run-subject.js';

/**
 * For each job, the job that answers for it: the first of the neighbouring releases that the models can't tell from
 * its own. Most releases change nothing that a given scenario touches.
 */
export function representatives(jobs: readonly Job[]): Job[] {
  let last: { job: Job; key: string | undefined } | undefined;
  return jobs.map((job) => {
    const { sweep, subject } = job;
    const key =
      sweep === undefined || subject.kind !== 'scenario' ? undefined : `${sweep} ${releaseKey(subject.scenario)}`;
    if (!last || key === undefined || key !== last.key) last = { job, key };
    return last.job;
  });
}

function releaseKey(scenario: Scenario): string {
  // A user's controller may make any kind, and kubectl looks a name up among all of them.
  if (scenario.modules?.length || scenario.timeline.some(({ action }) => action.type === 'kubectlGet')) {
    return behaviourKey(scenario, scenario.flux);
  }
  const kinds = new Set([...appliedManifests(scenario), ...remoteManifests(scenario)].map(({ kind }) => kind));
  if (kinds.has('HelmRelease')) kinds.add('HelmChart');
  if (kinds.has('ArtifactGenerator')) kinds.add('ExternalArtifact');
  const controllers = new Set([...kinds].flatMap((kind) => (isFluxKind(kind) ? [FLUX_KINDS[kind].controller] : [])));
  const crds = MODELS.flatMap((model) => model.crds?.(scenario.flux) ?? []).filter(({ spec }) =>
    kinds.has(String(valueAt(spec, 'names', 'kind'))),
  );
  return behaviourKey(scenario, scenario.flux, controllers) + JSON.stringify(crds);
}
