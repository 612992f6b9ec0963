// Leader election between a process's two replicas. Source: client-go v0.34.3, tools/leaderelection/leaderelection.go;
// controller-runtime v0.24.1, pkg/manager/internal.go. Renewals change nothing that a controller sees, and are left out.
import { assign, emit, raise, setup } from 'xstate';
import { SECOND } from '../../src/engine/duration.js';
import type { Address, Transaction, View } from '../../src/engine/system.js';
import type { Cluster, Lease, ProcessDefinition, Settings } from './definition.js';
import { note } from './facts.js';
import { FAULT_LIMITS, injected } from './faults.js';
import { changeFlags, settingsOf } from './settings.js';

type LeaseContext = { readonly duration: number; readonly holder?: string };

/** A leader that dies keeps the lease until it expires, and nobody leads in between. */
export const leaseMachine = setup({
  types: {
    context: {} as LeaseContext,
    input: {} as number,
    events: {} as { type: 'take'; holder: string } | { type: 'fallSilent' },
    emitted: {} as { type: 'expired' },
  },
  delays: { leaseDuration: ({ context }) => context.duration },
}).createMachine({
  id: 'lease',
  context: ({ input }) => ({ duration: input }),
  initial: 'free',
  states: {
    free: { on: { take: { target: 'held', actions: assign({ holder: ({ event }) => event.holder }) } } },
    held: { on: { fallSilent: 'expiring' } },
    expiring: { after: { leaseDuration: { target: 'free', actions: emit({ type: 'expired' }) } } },
  },
});

/** A leader that stands still for longer than its lease. The election is no fence: its calls go on until it notices. */
export const pauseMachine = setup({
  types: {
    context: {} as { duration: number },
    input: {} as number,
    events: {} as { type: 'resume'; slack: number },
    emitted: {} as { type: 'resumed' },
  },
}).createMachine({
  id: 'pause',
  context: ({ input }) => ({ duration: input }),
  initial: 'paused',
  states: {
    paused: {
      entry: raise(
        { type: 'resume', slack: FAULT_LIMITS.pause - SECOND },
        { id: 'resume', delay: ({ context }) => context.duration + SECOND },
      ),
      on: { resume: { target: 'deposed', actions: emit({ type: 'resumed' }) } },
    },
    deposed: {},
  },
});

const LEADS = 'leads';
const leaseAddress = ({ name }: Lease): Address => `lease ${name}`;

/** What the process believes. */
export const leads = ({ flags }: Settings): boolean => flags[LEADS] !== undefined;

/** Undefined for a replica that runs as usual. */
export function pauseOf(view: View, { name, lease }: ProcessDefinition): 'paused' | 'deposed' | undefined {
  return lease && view.isAwake(`pause ${name}`)
    ? (view.peek(`pause ${name}`).value as 'paused' | 'deposed')
    : undefined;
}

/** Takes the lease if it is free. */
export function campaign(tx: Transaction, { name, lease }: ProcessDefinition): void {
  if (!lease || !settingsOf(tx, name) || tx.peek(leaseAddress(lease)).value !== 'free') return;
  tx.send(leaseAddress(lease), { type: 'take', holder: name });
  changeFlags(tx, name, { [LEADS]: [] });
}

export function stopRenewing(tx: Transaction, { name, lease }: ProcessDefinition): void {
  if (!lease || tx.peek<LeaseContext>(leaseAddress(lease)).context.holder !== name) return;
  tx.send(leaseAddress(lease), { type: 'fallSilent' });
}

/** The replica that takes a lease which has expired. Replicas differ only if something runs on them without it. */
export function successor({ tx, world }: Cluster, lease: Lease): ProcessDefinition | undefined {
  const { holder } = tx.peek<LeaseContext>(leaseAddress(lease)).context;
  const ready = world.processes
    .filter((process) => process.lease === lease && settingsOf(tx, process.name) && !pauseOf(tx, process))
    .sort((a, b) => Number(a.name === holder) - Number(b.name === holder));
  if (!ready[0]?.controllers.some(({ runs }) => !runs)) return ready[0];
  const name = tx.choose(ready.map((process) => process.name));
  return ready.find((process) => process.name === name);
}

/** The step in which a leader is paused, if the budget allows. */
export function pause(cluster: Cluster, process: ProcessDefinition): void {
  const { tx } = cluster;
  const { name, lease } = process;
  const isLeading = leads(settingsOf(tx, name) as Settings) && !pauseOf(tx, process);
  if (!lease || !isLeading || !injected(cluster, 'pause', ['paused'])) tx.refuse();
  tx.start(`pause ${name}`, lease?.duration);
  stopRenewing(tx, process);
  note(tx, {
    kind: 'story',
    level: 'fault',
    actor: name,
    text: 'is paused before its next call, and stops renewing its lease',
  });
}
