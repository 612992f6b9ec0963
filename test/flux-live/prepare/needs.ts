import { fluxKindOf } from '../../../model/flux/kinds.js';
import { type GroupKind, parseKey } from '../../../model/kubernetes/object.js';
import type { Scenario } from '../../../model/world/scenario.js';
import { bodiesOf, isFlux } from './manifests.js';

/** The controller that reconciles a kind of Flux's. */
export function controllerOf(kind: GroupKind): string | undefined {
  return isFlux(kind)
    ? (fluxKindOf(`${kind}//`)?.controller ?? `${parseKey(kind).group.split('.')[0]}-controller`)
    : undefined;
}

/** The controllers that a scenario has work for. */
export function controllersFor(scenario: Scenario): string[] {
  const names = bodiesOf(scenario).flatMap(({ kind }) => controllerOf(kind) ?? []);
  return [...new Set(names.includes('helm-controller') ? ['source-controller', ...names] : names)];
}

export const isRestarted = ({ timeline }: Scenario, name: string): boolean =>
  timeline.some(({ action }) => 'controller' in action && action.controller === name);
