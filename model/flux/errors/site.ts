import type { KubeObject } from '../../kubernetes/object.js';
import type { Template } from '../common/messages.js';
import type { Kind } from '../kinds.js';
import type { ReleaseRange } from '../releases.js';

/** Something that must be true for an error to fire, that a report seldom shows, and that a scenario can bring about. */
export type Unknown =
  | 'absent'
  | 'unreachable'
  | 'refused'
  | 'expired'
  | 'lacking'
  | 'changed'
  | 'emptied'
  | 'cached'
  | 'slow'
  | 'unready'
  | 'killed'
  | 'lostWrite'
  | 'overtaken'
  | 'unseen'
  | 'restarted'
  | 'replaced'
  | 'undeletable'
  | 'coOwned'
  | 'aged'
  | 'k3s';

/**
 * What follows an error.
 * - `stalled`: the controller gives up until the spec or the source changes.
 * - `futile`: it retries, with the same result until somebody changes something.
 * - `hopeful`: it retries, and the cause may go away by itself.
 * - `passing`: a healthy cluster passes through this.
 */
export type Retry = 'stalled' | 'futile' | 'hopeful' | 'passing';

/** The manifests of a kind that a report shows, and that bear on the failure. */
export type Pasted = (kind: string) => readonly KubeObject[];

/** One way in which an error comes about. The range is that of the releases in which it can. */
export interface KnownCause extends ReleaseRange {
  readonly text: string;
  readonly fix: string;
  /** It is a cause only of messages that match. */
  readonly only?: RegExp;
  /** It is a cause only of reports whose own words match. */
  readonly given?: RegExp;
  /** It is likelier if the report matches anywhere. */
  readonly clue?: RegExp;
  /** True if the manifests have this mistake, false if they rule it out. */
  readonly shown?: (pasted: Pasted) => boolean | undefined;
  /** The models can try it, as this unknown. */
  readonly as?: Unknown;
}

/** A cause that no single message points to. It is a candidate for a report whose words match all its signs. */
export interface Pitfall extends KnownCause {
  readonly signs: readonly RegExp[];
}

export const cause = (text: string, fix: string, when: Omit<KnownCause, 'text' | 'fix'> = {}): KnownCause => ({
  text,
  fix,
  ...when,
});

interface Description extends ReleaseRange {
  /** A model's message, or the telling part of one that no model gives. `{name}` stands for a value. */
  readonly says: readonly (string | { readonly template: Template })[];
  /** The kinds that report it, the likeliest first. */
  readonly on?: readonly Kind[];
  /** The message must match this too. */
  readonly within?: RegExp;
  /**
   * Go wraps errors from the outside in, so the innermost site explains a message. These are the exceptions.
   * - `opaque`: what follows it is only detail.
   * - `vague`: it explains a message only if nothing else does.
   * - `wrapper`: it says only at which stage the error arose.
   * - `sequel`: it follows from an earlier error, or from another object's.
   * - `routine`: it is no error, unless it is logged again and again and is not `passing`.
   */
  readonly role?: 'opaque' | 'vague' | 'wrapper' | 'sequel' | 'routine';
  /** What the message proves, and no more. */
  readonly means: string;
  readonly retry: Retry;
  /** What to change, whichever the cause. */
  readonly fix?: string;
  /** The likeliest first. */
  readonly causes?: readonly KnownCause[];
  /** A command that tells more. `{self}`, `{name}` and `{namespace}` are those of the failing object. */
  readonly check?: string;
  /** The unknowns to try on the models. If empty, the manifests alone decide. If absent, no model gives this error. */
  readonly needs?: readonly Unknown[];
}

/** A place in Flux, or in a program that it calls, that reports an error. */
export interface ErrorSite extends Description {
  readonly name: string;
  /** Repositories and files. */
  readonly source: string;
}

export function defineSites(
  source: string,
  table: Readonly<Record<string, Description>>,
  on?: readonly Kind[],
): ErrorSite[] {
  return Object.entries(table).map(([name, site]) => ({ name, source, on, ...site }));
}

/** Whether a pasted manifest of the kind passes a test. Undefined if none was pasted. */
export const whether =
  (kind: Kind, test: (manifest: KubeObject, pasted: Pasted) => unknown) =>
  (pasted: Pasted): boolean | undefined =>
    pasted(kind).length === 0 ? undefined : pasted(kind).some((manifest) => test(manifest, pasted));

/** A message that a table has cut off, or that is only a reason such as UpgradeFailed. */
export const UNTOLD = /(?:\.\.\.|…)\W{0,8}$|^[^:]*$/;

export const controllerLog = (controller: string): string =>
  `kubectl logs -n flux-system deployment/${controller} --since=1h`;

export const FLUX_PODS = 'kubectl get pods -n flux-system -o wide';
export const EVENTS = 'kubectl events -n {namespace}';
