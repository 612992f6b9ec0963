import { HOUR, MINUTE, parseDuration, SECOND } from '../../../src/engine/duration.js';
import { type GroupKind, type KubeObject, type ObjectKey, parseKey } from '../../kubernetes/object.js';
import type { Settings } from '../../runtime/definition.js';
import type { Scenario } from '../../world/scenario.js';
import { isWithin, type ReleaseRange } from '../releases.js';

/** Something that differs between releases. */
export interface Behaviour extends ReleaseRange {
  /** Repository, version and file. */
  readonly source: string;
  readonly about: string;
}

export type BehaviourTable<Name extends string = string> = Readonly<Record<Name, Behaviour>>;

/** Names that a controller's table may hold, and that the shared code reads. */
export type CommonBehaviour = 'retryDelayFlags' | 'priorityQueue' | 'finalizer-update-owns-spec';

/** Source: client-go v0.27.2, util/workqueue/default_rate_limiters.go; fluxcd/pkg, runtime/controller/rate_limiter.go. */
const CLIENT_GO_BACKOFF = { base: 5, cap: 1000 * SECOND };
const FLUX_BACKOFF = { base: 750, cap: 15 * MINUTE };

export function behavioursIn(table: BehaviourTable, flux: string): string[] {
  return Object.entries(table).flatMap(([name, behaviour]) => (isWithin(flux, behaviour) ? [name] : []));
}

export function fluxSettings(process: string, table: BehaviourTable, flux: string, scenario: Scenario): Settings {
  const names = [...behavioursIn(table, flux), ...scenario.assume].filter((name) => !scenario.without?.includes(name));
  const behaviours = Object.fromEntries(names.map((name) => [name, true as const]));
  const flags = parseFlags(scenario.controllers[process]?.args ?? []);
  const backoff = {
    base: durationFlag({ flags }, 'min-retry-delay', FLUX_BACKOFF.base),
    cap: durationFlag({ flags }, 'max-retry-delay', FLUX_BACKOFF.cap),
  };
  return {
    behaviours,
    flags,
    backoff: {
      ...(behaviours.retryDelayFlags ? backoff : CLIENT_GO_BACKOFF),
      ...(behaviours['first-requeue-is-immediate'] && { first: 0 }),
    },
    priorityQueue: behaviours.priorityQueue ?? false,
  };
}

/** Whether the timeline or a remote holds an object of the kind. */
export const holdsKind = ({ timeline, remotes }: Scenario, kind: string): boolean =>
  JSON.stringify([timeline, remotes]).includes(`"kind":"${kind}"`);

function parseFlags(args: readonly string[]): Settings['flags'] {
  const flags = new Map<string, string[]>();
  args.forEach((arg, index) => {
    const [, name, given] = /^--?([^=]+)(?:=(.*))?$/s.exec(arg) ?? [];
    const following = args[index + 1];
    const value = given ?? (following === undefined || following.startsWith('-') ? 'true' : following);
    if (name) flags.set(name, [...(flags.get(name) ?? []), ...value.split(',')]);
  });
  return Object.fromEntries(flags);
}

type WithFlags = Pick<Settings, 'flags'>;

export const flagValue = ({ flags }: WithFlags, name: string): string | undefined => flags[name]?.at(-1);

function durationFlag(settings: WithFlags, name: string, fallback: number): number {
  return parseDuration(flagValue(settings, name) ?? '') || fallback;
}

export const dependencyDelay = (settings: WithFlags): number =>
  durationFlag(settings, 'requeue-dependency', 30 * SECOND);

/** Whether the controller refuses a reference from `object` to `target`. */
export const crossesNamespaces = (settings: WithFlags, object: KubeObject, target: ObjectKey): boolean =>
  flagValue(settings, 'no-cross-namespace-refs') === 'true' && parseKey(target).namespace !== object.metadata.namespace;

export function featureGate({ flags }: WithFlags, name: string, fallback = false): boolean {
  const entry = flags['feature-gates']?.findLast((gate) => gate.startsWith(`${name}=`));
  return entry === undefined ? fallback : entry.endsWith('=true');
}

export function cachesSecrets(kind: GroupKind, settings: Settings): boolean {
  return kind === 'Secret' && (settings.behaviours.cachesSecrets ?? featureGate(settings, 'CacheSecretsAndConfigMaps'));
}

export const DURATION_FIELDS = ['interval', 'retryInterval', 'timeout'] as const;

/** As Go prints it: `5m` comes back from a typed round trip as `5m0s`. */
export function goDuration(milliseconds: number): string {
  if (milliseconds > 0 && milliseconds < SECOND) return `${milliseconds}ms`;
  const hours = milliseconds >= HOUR ? `${Math.floor(milliseconds / HOUR)}h` : '';
  const minutes = milliseconds >= MINUTE ? `${Math.floor((milliseconds % HOUR) / MINUTE)}m` : '';
  return `${hours}${minutes}${(milliseconds % MINUTE) / SECOND}s`;
}

/** A duration in a spec, in milliseconds. */
export function durationOf(value: unknown, fallback: number): number {
  return (typeof value === 'string' ? parseDuration(value) : undefined) ?? fallback;
}

export const intervalOf = ({ spec }: KubeObject): number => durationOf(spec?.interval, 0);

/** Go has no unit `d`, and one object that can't be decoded fails the whole list. Source: apimachinery, meta/v1/duration.go. */
export function undecodableDuration(object: KubeObject): string | undefined {
  if (!object.apiVersion.includes('.toolkit.fluxcd.io/')) return undefined;
  for (const value of DURATION_FIELDS.map((field) => object.spec?.[field])) {
    if (typeof value !== 'string') continue;
    if (value.includes('d') && parseDuration(value) !== undefined)
      return `time: unknown unit "d" in duration "${value}"`;
    if (parseDuration(value.replace(/^[-+]/, '')) === undefined) return `time: invalid duration "${value}"`;
  }
  return undefined;
}
