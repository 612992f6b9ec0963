import type { Fact, Transaction } from '../../src/engine/system.js';
import type { KubeObject, ObjectKey } from '../kubernetes/object.js';

/** Who acts: `user`, or a process on behalf of the object that it reconciles. */
export type Actor = { readonly actor: string; readonly by?: ObjectKey };

/** What stands for a secret in any text. */
export const HIDDEN = '(hidden)';

/** What models tell properties and reports. No text may hold a Secret's value. */
export type WorldFact =
  /** A line for the timeline. */
  | (Actor & {
      readonly kind: 'story';
      readonly level: 'action' | 'fault' | 'event' | 'error' | 'detail';
      readonly text: string;
      readonly target?: string;
      readonly object?: ObjectKey;
    })
  /** Why a reconcile went as it did, where the status does not say. It joins the explanation of a finding on the object. */
  | { readonly kind: 'cause'; readonly object: ObjectKey; readonly text: string }
  | (Actor & {
      readonly kind: 'log';
      readonly level: 'info' | 'error';
      readonly message: string;
      readonly error?: string;
    })
  /** The line of a user's controller that makes this step's call. */
  | { readonly kind: 'location'; readonly location: { readonly file: string; readonly line: number } }
  | { readonly kind: 'audit'; readonly text: string }
  /** `managed`: only the object's existence and spec mattered, as in a dry run. */
  | (Actor & {
      readonly kind: 'read';
      readonly object: ObjectKey;
      readonly stale?: boolean;
      /** The cache is behind, and lacks the object. */
      readonly isMissed?: boolean;
      readonly managed?: boolean;
      readonly isHealthOnly?: boolean;
    })
  | (Actor & {
      readonly kind: 'request';
      readonly object: ObjectKey;
      readonly verb: string;
      readonly subresource?: string;
      readonly dryRun?: boolean;
      readonly code: number;
      readonly before?: KubeObject | null;
      readonly message?: string;
    })
  | (Actor & {
      readonly kind: 'write';
      readonly object: ObjectKey;
      readonly subresource?: string;
      readonly before: KubeObject | null;
      readonly after: KubeObject | null;
    })
  /** A controller changed something that is not an API object, such as a Helm release. */
  | { readonly kind: 'change'; readonly object: ObjectKey; readonly text: string }
  | (Actor & { readonly kind: 'result'; readonly failures: number; readonly next?: number; readonly error?: string })
  /** A token's life. `text` violates `fresh-credentials` for `object`: an old token was used with a good one at hand. */
  | {
      readonly kind: 'token';
      readonly name: string;
      readonly event: 'issued' | 'stale' | 'expired' | 'used' | 'refused';
      readonly object?: ObjectKey;
      readonly text?: string;
    }
  /** A replica that has lost its lease changed something, in a reconcile of `object`. */
  | { readonly kind: 'unleased'; readonly object: ObjectKey; readonly text: string }
  /** A named assumption took effect. */
  | { readonly kind: 'assumed'; readonly name: string; readonly object: ObjectKey }
  /** A sentence for the report's assumptions, and the object that it touches. */
  | { readonly kind: 'assumption'; readonly text: string; readonly object?: ObjectKey }
  /** A mistake in an object that leaves nothing stuck, for the report's notes. */
  | { readonly kind: 'warning'; readonly text: string; readonly object: ObjectKey }
  | { readonly kind: 'lookup'; readonly object: ObjectKey; readonly resolved: boolean; readonly text: string }
  | { readonly kind: 'expectation'; readonly position: number; readonly failure?: string }
  /** A single step of the timeline, or a fault, is over. */
  | { readonly kind: 'disturbed' };

export type FactOf<Kind extends WorldFact['kind']> = Extract<WorldFact, { readonly kind: Kind }>;

export function note(tx: Transaction, fact: WorldFact): void {
  tx.note(fact);
}

export function isFact<Kind extends WorldFact['kind']>(fact: Fact, kind: Kind): fact is FactOf<Kind> {
  return fact.kind === kind;
}

/** As users know it, for whom all kinds of patch are one. */
export const plainVerb = ({ verb }: FactOf<'request'>): string => (verb.endsWith('Patch') ? 'patch' : verb);
