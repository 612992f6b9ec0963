import type { GroupKind } from '../kubernetes/object.js';
import type { FaultBudgets } from '../world/scenario.js';
import type { ClusterView } from './definition.js';
import { allows } from './faults.js';
import { hasInformer, settingsOf } from './settings.js';

/** Whether a process may list the kind again, with these faults left. If not, a lagging server has no effect. */
export function mayBeListedAgain({ tx, world }: ClusterView, kind: GroupKind, left: FaultBudgets): boolean {
  if (allows(left, 'restart')) return true;
  if (world.scenario.timeline.some(({ action }) => ['restart', 'stop', 'upgrade'].includes(action.type))) return true;
  return world.processes.some((process) => {
    if (process.deployment) return true;
    const settings = process.startsInformersOnDemand ? settingsOf(tx, process.name) : undefined;
    return settings !== undefined && !hasInformer(process, settings, kind);
  });
}
