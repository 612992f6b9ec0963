import { assign, emit, setup } from 'xstate';
import type { Component, Step, View } from '../../src/engine/system.js';
import { RELEASE } from '../kubernetes/cluster/server.js';
import { forgetUnseenLag, relist } from '../kubernetes/cluster/watch-cache.js';
import type { FaultBudgets } from '../world/scenario.js';
import { readCell } from './cell.js';
import type { Cluster, ProcessDefinition, Settings, World } from './definition.js';
import { note } from './facts.js';
import { allows, budgetMachine, spend } from './faults.js';
import { campaign, stopRenewing } from './lease.js';
import { hasNeighbours } from './neighbours.js';
import { settingsOf } from './settings.js';

type ProcessContext = { readonly settings?: Settings; readonly down?: number; readonly because?: string };
type ProcessEvent =
  { type: 'start'; settings: Settings } | { type: 'stop'; down?: number } | { type: 'halt'; because?: string };

/** A controller's pod. Without a lease there is one replica, and a restart is the whole hand-over. */
export const processMachine = setup({
  types: { context: {} as ProcessContext, events: {} as ProcessEvent, emitted: {} as { type: 'up' } },
  guards: { staysDown: ({ event }) => event.type === 'stop' && Boolean(event.down) },
  delays: { downtime: ({ context }) => context.down ?? 0 },
}).createMachine({
  id: 'process',
  context: {},
  initial: 'stopped',
  on: {
    halt: {
      target: '.halted',
      actions: assign({ settings: undefined, down: undefined, because: ({ event }) => event.because }),
    },
    stop: [
      {
        guard: 'staysDown',
        target: '.down',
        actions: assign({ settings: undefined, down: ({ event }) => event.down }),
      },
      { target: '.stopped', actions: assign({ settings: undefined, down: undefined }) },
    ],
  },
  states: {
    stopped: {
      on: {
        start: { target: 'running', actions: assign({ settings: ({ event }) => event.settings, down: undefined }) },
      },
    },
    running: {},
    halted: { exit: assign({ because: undefined }) },
    down: { after: { downtime: { target: 'stopped', actions: emit({ type: 'up' }) } } },
  },
});

export function processComponent(name: string, world: World): Component {
  const process = world.processes.find((candidate) => candidate.name === name) as ProcessDefinition;
  return {
    machine: processMachine,
    route: (_, tx) => {
      note(tx, { kind: 'story', level: 'event', actor: name, text: 'starts again' });
      note(tx, { kind: 'disturbed' });
      startProcess({ tx, world }, process);
    },
  };
}

export function startProcess(cluster: Cluster, process: ProcessDefinition): void {
  const { tx, world } = cluster;
  const settings = world.settingsOf(process, readCell<string>(tx, RELEASE) ?? world.scenario.flux);
  if (!settings) return;
  tx.send(`process ${process.name}`, { type: 'start', settings });
  process.onStart?.(cluster, settings);
  campaign(tx, process);
  if (process.resync && settingsOf(tx, process.name)) tx.start(`resync ${process.name}`);
  relist(cluster, process);
}

/** Kills the process at once, so that its running reconciles, queues, caches and disk are lost. */
function kill({ tx, world }: Cluster, process: ProcessDefinition, keepStorage: boolean | undefined): void {
  stopRenewing(tx, process);
  for (const [family, { lifetime }] of world.models.flatMap((model) => Object.entries(model.families ?? {}))) {
    if (!lifetime || (lifetime === 'disk' && keepStorage)) continue;
    const own = `${family} ${process.name}`;
    for (const at of tx.list(own)) if (at === own || at.startsWith(`${own} `)) tx.reset(at);
  }
}

export function restartProcess(
  cluster: Cluster,
  process: ProcessDefinition,
  { down, keepStorage }: { readonly down?: number; readonly keepStorage?: boolean } = {},
): void {
  // A halted process has lost already whatever it was to lose.
  if (!isHalted(cluster.tx, process)) kill(cluster, process, keepStorage);
  cluster.tx.send(`process ${process.name}`, { type: 'stop', down });
  if (!down) startProcess(cluster, process);
}

/** As when its Deployment is scaled to zero. Only a restart brings it back. */
export function haltProcess(
  cluster: Cluster,
  process: ProcessDefinition,
  keepStorage?: boolean,
  because?: string,
): void {
  kill(cluster, process, keepStorage);
  cluster.tx.send(`process ${process.name}`, { type: 'halt', because });
}

export const isHalted = (view: View, { name }: ProcessDefinition): boolean =>
  view.peek(`process ${name}`).value === 'halted';

export const whyHalted = (view: View, name: string): string | undefined =>
  view.peek<ProcessContext>(`process ${name}`).context.because;

export const haltedProcesses = (view: View): string[] =>
  view.list('process ').flatMap((at) => (view.peek(at).value === 'halted' ? [at.slice('process '.length)] : []));

/** Offers a restart of each process while the budget lasts. Other faults are injected where they take effect. */
export function faultBudget(_: string, world: World): Component {
  const restarts = world.processes.filter(world.hasWork).map(
    (process): Step => ({
      label: `restart ${process.name}`,
      role: 'optional',
      wipes: (at) => at.split(' ', 2)[1] === process.name,
      run: (tx) => {
        const idle = tx.list(`informer ${process.name} `).length === 0 && !hasNeighbours(tx);
        if (!settingsOf(tx, process.name) || (idle && !process.onStart)) tx.refuse();
        spend(tx, 'restart');
        note(tx, { kind: 'story', level: 'fault', actor: process.name, text: 'is killed and starts again' });
        restartProcess({ tx, world }, process);
        forgetUnseenLag({ tx, world });
      },
    }),
  );
  return {
    machine: budgetMachine,
    input: world.scenario.faults,
    offers: ({ context }) => (allows(context as FaultBudgets, 'restart') ? restarts : []),
  };
}
