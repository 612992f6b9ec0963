import type { Action, Manifests } from '../../model/world/action.js';
import type { Scenario } from '../../model/world/scenario.js';

/** What the timeline's steps send to the server themselves. */
export function appliedManifests({ timeline }: Scenario): Manifests {
  return timeline.flatMap(({ action }) =>
    action.type === 'apply' || action.type === 'replace' ? action.manifests : [],
  );
}

/** What Git files and charts hold, at the start or later. */
export function remoteManifests({ remotes, timeline, chartCrds = {} }: Scenario): Manifests {
  const initial = Object.values(remotes).flatMap(({ files = {}, charts = {} }) =>
    [files, ...Object.values(charts)].flatMap((group) => Object.values(group).flat()),
  );
  return [...initial, ...timeline.flatMap(({ action }) => published(action)), ...Object.values(chartCrds).flat()];
}

export const allManifests = (scenario: Scenario): Manifests => [
  ...appliedManifests(scenario),
  ...remoteManifests(scenario),
];

function published(action: Action): Manifests {
  if (action.type === 'commit') return Object.values(action.files).flatMap((manifests) => manifests ?? []);
  return action.type === 'publish' ? (action.manifests ?? []) : [];
}
