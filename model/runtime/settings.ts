import type { Transaction, View } from '../../src/engine/system.js';
import type { GroupKind } from '../kubernetes/object.js';
import type { ControllerDefinition, ProcessDefinition, Settings, Watch } from './definition.js';

/** What a running process was started with. Undefined while it is down, or where the release lacks it. */
export function settingsOf(view: View, process: string): Settings | undefined {
  return view.peek<{ settings?: Settings }>(`process ${process}`).context.settings;
}

export function changeFlags(tx: Transaction, process: string, flags: Settings['flags']): void {
  const settings = settingsOf(tx, process) as Settings;
  tx.send(`process ${process}`, { type: 'stop' });
  tx.send(`process ${process}`, { type: 'start', settings: { ...settings, flags: { ...settings.flags, ...flags } } });
}

export function activeControllers(process: ProcessDefinition, settings: Settings): ControllerDefinition[] {
  return process.controllers.filter((controller) => controller.runs?.(settings) ?? true);
}

export function activeWatches(controller: ControllerDefinition, settings: Settings, kind?: GroupKind): Watch[] {
  return controller.watches.filter((watch) => (kind ?? watch.kind) === watch.kind && (watch.runs?.(settings) ?? true));
}

export function hasInformer(process: ProcessDefinition, settings: Settings, kind: GroupKind): boolean {
  return (
    activeControllers(process, settings).some(
      (controller) => controller.kind === kind || activeWatches(controller, settings, kind).length > 0,
    ) ||
    (process.caches?.(kind, settings) ?? false)
  );
}
