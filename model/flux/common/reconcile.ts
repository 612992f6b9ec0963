import type { KubeObject } from '../../kubernetes/object.js';
import type { EventPredicate, Settings, WorkResult } from '../../runtime/definition.js';
import type { CommonBehaviour } from './process-settings.js';

export const REQUESTED_AT = 'reconcile.fluxcd.io/requestedAt';

/** What every reconcile of a Flux object holds. A kind's chart adds optional fields of its own. */
export type ReconcileContext<Behaviour extends string = never> = {
  /** The working copy, without managedFields. */
  readonly object: KubeObject;
  /** The working copy as last patched. */
  readonly saved: KubeObject;
  readonly settings: Settings<Behaviour | CommonBehaviour>;
  readonly result: WorkResult;
  /** The error of the last patch stage, if it had one. */
  readonly patchError?: string;
};

/** What a chart may `emit`. */
export type ReconcileEmitted =
  { type: 'log'; level: 'info' | 'error'; message: string; error?: string } | { type: 'cause'; text: string };

/** Creates and deletes pass, and updates with a new generation or request. Source: fluxcd/pkg, runtime/predicates. */
export const generationOrRequestChanged: EventPredicate = (before, after) => {
  if (!before || !after) return true;
  const requested = after.metadata.annotations?.[REQUESTED_AT];
  return (
    before.metadata.generation !== after.metadata.generation ||
    (requested !== undefined && requested !== before.metadata.annotations?.[REQUESTED_AT])
  );
};
