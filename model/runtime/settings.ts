import { memoize, memoizeByValue } from '../../src/engine/collections.js';
import type { Transaction, View } from '../../src/engine/system.js';
import type { GroupKind } from '../kubernetes/object.js';
import type { ControllerDefinition, ProcessDefinition, Settings, Watch } from './definition.js';

const addressOf = memoizeByValue((process) => `process ${process}`);

/** What a running process was started with. Undefined while it is down, or where the release lacks it. */
export function settingsOf(view: View, process: string): Settings | undefined {
  return view.peek<{ settings?: Settings }>(addressOf(process)).context.settings;
}

export function changeFlags(tx: Transaction, process: string, flags: Settings['flags']): void {
  const settings = settingsOf(tx, process) as Settings;
  tx.send(`process ${process}`, { type: 'stop' });
  tx.send(`process ${process}`, { type: 'start', settings: { ...settings, flags: { ...settings.flags, ...flags } } });
}

/** Each write asks these questions of each process, and settings seldom change. */
const runningWith = memoize((settings: Settings) => ({
  controllers: memoize((process: ProcessDefinition) =>
    process.controllers.filter(({ runs }) => runs?.(settings) ?? true),
  ),
  watches: memoize((controller: ControllerDefinition) =>
    controller.watches.filter(({ runs }) => runs?.(settings) ?? true),
  ),
  informs: memoize((process: ProcessDefinition) =>
    memoizeByValue((kind: string) => needsInformer(process, settings, kind)),
  ),
}));

export const activeControllers = (process: ProcessDefinition, settings: Settings): readonly ControllerDefinition[] =>
  runningWith(settings).controllers(process);

export function activeWatches(
  controller: ControllerDefinition,
  settings: Settings,
  kind?: GroupKind,
): readonly Watch[] {
  const watches = runningWith(settings).watches(controller);
  return kind === undefined ? watches : watches.filter((watch) => watch.kind === kind);
}

export const hasInformer = (process: ProcessDefinition, settings: Settings, kind: GroupKind): boolean =>
  runningWith(settings).informs(process)(kind);

function needsInformer(process: ProcessDefinition, settings: Settings, kind: GroupKind): boolean {
  return (
    activeControllers(process, settings).some(
      (controller) => controller.kind === kind || activeWatches(controller, settings, kind).length > 0,
    ) ||
    (process.caches?.(kind, settings) ?? false)
  );
}
