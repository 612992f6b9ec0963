import { isAbsolute, relative, sep } from 'node:path';
import { stringify } from 'yaml';
import { type GroupKind, type ObjectKey, parseKey } from '../../model/kubernetes/object.js';
import type { Action, Expectation, Manifests, RemoteAuth } from '../../model/world/action.js';
import type { RemoteSpec, Scenario, TimelineStep } from '../../model/world/scenario.js';
import { formatDuration } from '../engine/duration.js';
import type { Schedule, ScheduledInstant } from '../engine/schedule.js';
import { Kinds } from './kinds.js';
import { API_VERSION } from './read-scenario.js';
import { appliedManifests, remoteManifests } from './scenario-manifests.js';

/** YAML that loads back to the same scenario. Modules are named from `folder`, if given. */
export function saveScenario(scenario: Scenario, folder?: string): string {
  const document = new Writer(scenario).document(folder);
  // Quotes whatever an older YAML reader would take for a boolean, a number or a merge key.
  return stringify(document, { aliasDuplicateObjects: false, lineWidth: 0, compat: 'yaml-1.1' });
}

class Writer {
  private readonly kinds: Kinds;

  constructor(private readonly scenario: Scenario) {
    const { objects, kinds } = scenario.cluster.provides;
    const provided = [...kinds, ...objects.map((key) => parseKey(key).groupKind)];
    this.kinds = new Kinds([...appliedManifests(scenario), ...remoteManifests(scenario)], provided);
  }

  document(folder: string | undefined): object {
    const { name, description, source, flux, cluster, chartCrds, assumptions, unchecked, ...scenario } = this.scenario;
    const { objects, kinds } = cluster.provides;
    const provides = unlessEmpty([...objects.map((key) => reference(key, parseKey(key).groupKind)), ...kinds]);
    return {
      ...{ apiVersion: API_VERSION, kind: 'Scenario', name, description, source, flux },
      cluster: { profile: cluster.profile, rollout: duration(cluster.rollout || undefined), provides },
      modules: scenario.modules?.map((path) => (folder === undefined ? path : portablePath(folder, path))),
      controllers: unlessEmpty(scenario.controllers),
      assume: unlessEmpty(scenario.assume),
      remotes: unlessEmpty(mapValues(scenario.remotes, (remote) => this.remote(remote))),
      timeline: scenario.timeline.map((step) => this.step(step)),
      faults: unlessEmpty(scenario.faults),
      disturb: unlessEmpty(scenario.disturb),
      properties: unlessEmpty(mapValues(scenario.properties, (to) => (typeof to === 'number' ? duration(to) : to))),
      known: unlessEmpty(
        scenario.known.map(({ property, object }) => ({ property, object: object && this.object(object) })),
      ),
      compiled: unlessEmpty({ chartCrds, moved: scenario.moved, assumptions, unchecked }),
      schedule: scenario.schedule && schedule(scenario.schedule),
    };
  }

  private remote({ url, auth, charts, tags, files }: RemoteSpec): object {
    return {
      url,
      auth: auth === 'none' ? undefined : authentication(auth),
      charts: charts && mapValues(charts, (versions) => mapValues(versions, (manifests) => this.manifests(manifests))),
      tags,
      files: files && mapValues(files, (manifests) => this.manifests(manifests)),
    };
  }

  private step({ at, latest, every, until, action, location: _, ...rest }: TimelineStep): object {
    return {
      at: latest === undefined ? duration(at) : `${duration(at ?? 0)}..${duration(latest)}`,
      every: duration(every),
      until: duration(until),
      ...rest,
      [action.type]: this.action(action),
    };
  }

  private action(action: Action): unknown {
    const { type: _, ...fields } = action;
    switch (action.type) {
      case 'apply':
      case 'replace':
      case 'publish':
        return { ...fields, manifests: action.manifests && this.manifests(action.manifests) };
      case 'patch':
        return { ...fields, object: this.object(action.object) };
      case 'delete':
      case 'reconcile':
      case 'suspend':
      case 'resume':
        return this.object(action.object);
      case 'commit':
        return { ...fields, files: mapValues(action.files, (manifests) => manifests && this.manifests(manifests)) };
      case 'issueToken':
        return { ...fields, secret: action.secret.replace('Secret/', '') };
      case 'setRemote':
        return { ...fields, auth: action.auth && authentication(action.auth), delay: duration(action.delay) };
      case 'restart':
        return { ...fields, down: duration(action.down) };
      case 'upgrade':
        return action.keepStorage === undefined ? action.flux : fields;
      case 'stall':
        return { ...fields, kind: this.kind(action.kind) };
      case 'reject':
        return { ...action.rule, object: this.object(action.rule.object) };
      case 'kubectlGet':
        return fields;
      case 'waitFor':
      case 'expect':
        return this.expectation(action.expectation);
    }
  }

  private expectation(expectation: Expectation): object {
    if ('text' in expectation) return { [expectation.about]: expectation.text };
    return { ...expectation, about: undefined, object: this.object(expectation.object) };
  }

  private manifests(manifests: Manifests): Manifests {
    return manifests;
  }

  private object(key: ObjectKey): string {
    return reference(key, this.kind(parseKey(key).groupKind));
  }

  /** Without its group, where that is unambiguous. */
  private kind(groupKind: GroupKind): string {
    const { kind } = parseKey(groupKind);
    return this.kinds.matching(kind).join() === groupKind ? kind : groupKind;
  }
}

function reference(key: ObjectKey, kind: string): string {
  const { namespace, name } = parseKey(key);
  return [kind, namespace, name].filter(Boolean).join('/');
}

function schedule({ prefix, loop }: Schedule): object {
  const instants = (list: readonly ScheduledInstant[]): object[] =>
    list.map(({ at, timers, steps }) => ({ at: duration(at), timers: unlessEmpty(timers), steps: unlessEmpty(steps) }));
  return {
    prefix: instants(prefix),
    loop: loop && { period: duration(loop.period), instants: instants(loop.instants) },
  };
}

function authentication(auth: RemoteAuth): unknown {
  return typeof auth === 'string' ? auth : { ...auth, ttl: duration(auth.ttl) };
}

function duration(milliseconds: number | undefined): string | undefined {
  return milliseconds === undefined ? undefined : formatDuration(milliseconds);
}

function portablePath(folder: string, path: string): string {
  const route = relative(folder, path);
  return isAbsolute(route) ? route : route.split(sep).join('/');
}

function unlessEmpty<T extends object>(value: T): T | undefined {
  return Object.values(value).some((entry) => entry !== undefined) ? value : undefined;
}

function mapValues<From, To>(record: Readonly<Record<string, From>>, map: (value: From) => To): Record<string, To> {
  return Object.fromEntries(Object.entries(record).map(([key, value]) => [key, map(value)]));
}
