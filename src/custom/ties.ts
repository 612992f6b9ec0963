import type { Controller } from '../../model/custom/controller.js';
import type { KindNames } from '../../model/custom/kind-names.js';
import { isMachine } from '../../model/custom/pure-machine.js';
import { type ObjectKey, parseKey } from '../../model/kubernetes/object.js';
import { afterSpending, allows } from '../../model/runtime/faults.js';
import type { Scenario } from '../../model/world/scenario.js';
import { isOverRequests } from '../../properties/custom/observe.js';
import type { Property } from '../../properties/custom/property.js';

/** A slice stands in for one slow call of an object outside it, in a process that lives on. */
function hasMoreThanASlowCall({ faults, timeline }: Scenario, controllers: readonly Controller[]): boolean {
  if (!allows(faults, 'slowCall')) return false;
  const left = afterSpending(faults, 'slowCall');
  return (
    (['slowCall', 'restart', 'pause'] as const).some((kind) => allows(left, kind)) ||
    timeline.some(({ action }) => action.type === 'restart' || action.type === 'stop') ||
    controllers.some(({ deployment }) => deployment)
  );
}

/** Why objects affect each other in a way that shows in nothing that their reconciles read, if they do. */
export function tieAmong(
  keys: readonly ObjectKey[],
  scenario: Scenario,
  {
    controllers,
    properties,
  }: { readonly controllers: readonly Controller[]; readonly properties: readonly Property[] },
  kinds: KindNames,
): string | undefined {
  const crowded = controllers.filter(({ for: kind, workers = 1 }) => {
    const own = kinds.groupKind(kind);
    return keys.filter((key) => parseKey(key).groupKind === own).length > workers;
  });
  const machine = crowded.find(({ reconcile }) => isMachine(reconcile));
  if (machine) return `a reconciler of ${machine.name} is a machine, which can keep a worker from the others`;
  if (crowded[0] && hasMoreThanASlowCall(scenario, controllers))
    return `a slow call can keep a worker of ${crowded[0].name} from the others, across a restart or a further fault`;
  if (allows(scenario.faults, 'stall') && scenario.timeline.some(({ action }) => action.type === 'stall'))
    return "a stall that one of them meets can end the timeline's";
  // Each write to any object raises the obligation anew while the condition is true.
  const restless = properties.find(
    ({ condition, consequence }) => isOverRequests(consequence) && !isOverRequests(condition),
  );
  return restless && `the property ${restless.name} is about all of them`;
}
