import { keyOf } from '../../../model/kubernetes/object.js';
import { builderOf } from '../../../model/remotes/prebuilt.js';
import type { Manifests } from '../../../model/world/action.js';
import type { Extent } from '../../../model/world/repository.js';
import type { Scenario } from '../../../model/world/scenario.js';

/** A scenario with a change in its timeline. */
export type Changing = Scenario & Required<Pick<Scenario, 'change'>>;

/** The scenario without its change. */
export function baseOf(scenario: Changing): Scenario {
  const timeline = scenario.timeline.filter(({ at = 0 }) => at < scenario.change.at);
  return { ...scenario, timeline, controllers: scenario.repository?.change?.controllers ?? scenario.controllers };
}

/** The scenario with only the selected manifests in each file of each commit. */
export function withSelected(scenario: Changing, select: (manifests: Manifests, path: string) => Manifests): Changing {
  const selected = <Content extends Manifests | null>(files: Readonly<Record<string, Content>>) =>
    Object.fromEntries(
      Object.entries(files).map(([path, content]) => [path, (content && select(content, path)) as Content]),
    );
  const remotes = Object.entries(scenario.remotes).map(
    ([name, remote]) => [name, remote.files ? { ...remote, files: selected(remote.files) } : remote] as const,
  );
  const timeline = scenario.timeline.map((step) =>
    step.action.type === 'commit' ? { ...step, action: { ...step.action, files: selected(step.action.files) } } : step,
  );
  return { ...scenario, remotes: Object.fromEntries(remotes), timeline };
}

/** One part of a repository's scenario. Without an extent, all of it. */
export function narrowed(scenario: Changing, extent: Extent | undefined): Changing {
  if (!extent) return scenario;
  const { objects, kinds } = scenario.cluster.provides;
  const part = withSelected(scenario, (manifests, path) => {
    const kept = extent.builds[builderOf(path) ?? ''];
    return kept ? manifests.filter((manifest) => kept.includes(keyOf(manifest))) : manifests;
  });
  return { ...part, cluster: { ...part.cluster, provides: { objects: [...objects, ...extent.provides], kinds } } };
}
