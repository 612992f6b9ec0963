import type { PromiseActorLogic } from 'xstate';
import { procedure } from '../../../src/engine/effects.js';
import type { KubeObject } from '../../kubernetes/object.js';
import type { Client } from '../../runtime/client.js';
import type { EventPredicate, Settings, WorkResult } from '../../runtime/definition.js';
import type { CommonBehaviour } from './process-settings.js';

const FINALIZER = 'finalizers.fluxcd.io';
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

/** A call that a chart can `invoke`: one step of the search. */
export function call<Input, Output>(run: (input: Input, client: Client) => Output): PromiseActorLogic<Output, Input> {
  return procedure<Input, Output, Client>(run);
}

/** Creates and deletes pass, and updates with a new generation or request. Source: fluxcd/pkg, runtime/predicates. */
export const generationOrRequestChanged: EventPredicate = (before, after) => {
  if (!before || !after) return true;
  const requested = after.metadata.annotations?.[REQUESTED_AT];
  return (
    before.metadata.generation !== after.metadata.generation ||
    (requested !== undefined && requested !== before.metadata.annotations?.[REQUESTED_AT])
  );
};

export const hasFinalizer = (object: KubeObject): boolean => object.metadata.finalizers?.includes(FINALIZER) ?? false;

export function withFinalizer(object: KubeObject, present: boolean): KubeObject {
  if (hasFinalizer(object) === present) return object;
  const others = (object.metadata.finalizers ?? []).filter((finalizer) => finalizer !== FINALIZER);
  const finalizers = present ? [...others, FINALIZER] : others;
  return { ...object, metadata: { ...object.metadata, finalizers: finalizers.length > 0 ? finalizers : undefined } };
}
