import { goDuration } from '../../../model/flux/common/process-settings.js';
import { lifetimeOf } from '../../../model/remotes/tokens.js';
import type { Action, RemoteAuth } from '../../../model/world/action.js';
import type { Scenario } from '../../../model/world/scenario.js';
import { MINUTE, parseDuration, SECOND } from '../../../src/engine/duration.js';
import { isJsonObject } from '../../../src/engine/json.js';
import { isFlux, mapTexts, mapValues, rewritten } from './manifests.js';
import { controllersFor } from './needs.js';

/** Real work takes time, so these do not go lower. */
const SHORTEST: Readonly<Record<string, number>> = {
  interval: 2 * SECOND,
  retryInterval: 2 * SECOND,
  timeout: 10 * SECOND,
};
const DELAYS = { 'min-retry-delay': 750, 'max-retry-delay': 15 * MINUTE, 'requeue-dependency': 30 * SECOND };

/** The scenario with all its times divided, those of its objects and the controllers' delays among them. */
export function faster(given: Scenario, speed: number): Scenario {
  if (speed === 1) return given;
  const divided = (time: number): number => Math.ceil(time / speed);
  const times = <T extends object>(from: T, ...keys: readonly string[]): T =>
    mapValues(from as Record<string, unknown>, (it, key) =>
      keys.includes(key) && typeof it === 'number' ? divided(it) : it,
    ) as T;
  const auth = (from: RemoteAuth): RemoteAuth => {
    const lifetime = lifetimeOf(from);
    return lifetime ? times(lifetime, 'ttl') : from;
  };
  const action = (from: Action): Action =>
    times(from.type === 'setRemote' && from.auth ? { ...from, auth: auth(from.auth) } : from, 'delay', 'down');
  const argsOf = (name: string): string[] => {
    const written = given.controllers[name]?.args ?? [];
    const delays = Object.entries(DELAYS).filter(([flag]) => !name.startsWith('image') || flag.includes('retry'));
    const flags = delays.map(([flag, usual]) => {
      const [, own = ''] = new RegExp(`--${flag}[= ](\\S+)`).exec(written.join(' ')) ?? [];
      return `--${flag}=${goDuration(divided(parseDuration(own) ?? usual))}`;
    });
    return [...written, ...flags];
  };
  const scenario = rewritten(given, (body, kind, isPatch) => {
    if (!isFlux(kind) || !isJsonObject(body.spec)) return body;
    const spec = kind.startsWith('HelmRelease.') && !isPatch ? { timeout: '5m', ...body.spec } : body.spec;
    const shortened = mapTexts(spec, (text, path) => {
      const [shortest, time] = [SHORTEST[path.at(-1) ?? ''], text.includes('d') ? undefined : parseDuration(text)];
      if (!shortest || !time || path.includes('values')) return text;
      return goDuration(Math.min(time, Math.max(shortest, divided(time))));
    });
    return { ...body, spec: shortened };
  });
  return {
    ...scenario,
    cluster: times(scenario.cluster, 'rollout'),
    properties: times(
      mapValues(scenario.properties, (it, name) => (name === 'recovers-within' && it === true ? 15 * MINUTE : it)),
      'recovers-within',
    ),
    controllers: Object.fromEntries(controllersFor(given).map((name) => [name, { args: argsOf(name) }])),
    remotes: mapValues(scenario.remotes, (remote) => ({ ...remote, auth: auth(remote.auth) })),
    timeline: scenario.timeline.map((step) => ({
      ...times(step, 'at', 'latest', 'every', 'until'),
      action: action(step.action),
    })),
  };
}
