import { RELEASE } from '../../kubernetes/cluster/server.js';
import { readCell } from '../../runtime/cell.js';
import type { ClusterView } from '../../runtime/definition.js';
import type { InRelease } from '../common/messages.js';
import { type BehaviourTable, behavioursIn } from '../common/process-settings.js';

const settings = new WeakMap<BehaviourTable, Map<string, InRelease['settings']>>();

/** The cluster with the behaviours of its installed release, which hold whether or not the controller is running. */
export function installed({ tx, world }: ClusterView, table: BehaviourTable): ClusterView & InRelease {
  const flux = readCell<string>(tx, RELEASE) ?? world.scenario.flux;
  const known = settings.get(table) ?? new Map<string, InRelease['settings']>();
  const found = known.get(flux) ?? {
    behaviours: Object.fromEntries(behavioursIn(table, flux).map((name) => [name, true])),
  };
  settings.set(table, known.set(flux, found));
  return { tx, world, settings: found };
}
