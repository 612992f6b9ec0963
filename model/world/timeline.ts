import type { Address, Component, Step, Transaction, View } from '../../src/engine/system.js';
import { succeeded } from '../kubernetes/cluster/server.js';
import { keyOf } from '../kubernetes/object.js';
import { cells, readCell, writeCell } from '../runtime/cell.js';
import type { Cluster, Model, World } from '../runtime/definition.js';
import { isFact, note } from '../runtime/facts.js';
import type { Action } from './action.js';
import { describeAction } from './describe-action.js';
import { shortfall, watchForLines } from './expectation.js';
import { recordCrdOrder } from './kubectl-get.js';
import { partsOf, perform, undo } from './perform.js';
import type { TimelineStep } from './scenario.js';
import { DUE_TIMER, type StepContext, stepMachine } from './step-machine.js';

const ORDER: Address = 'timeline order';
const TIMER_FIRST = 0;
const BEFORE_CONTROLLERS = 1;
const AFTER_CACHES = 100;

interface Entry {
  readonly step: TimelineStep;
  readonly position: number;
}

const stepLabel = (position: number): string => `step ${position + 1}`;
const orderIn = (view: View): readonly Address[] => readCell<readonly Address[]>(view, ORDER) ?? [];

/** Whether no more single steps are to come. */
export function singleStepsAreOver(view: View): boolean {
  return orderIn(view).every((at) => {
    const { value, context } = view.peek<StepContext>(at);
    return value === 'over' || context.parts === 0 || (context.every !== undefined && context.until === undefined);
  });
}

/** The positions of the steps that wait for something, and so hold up those that follow them. */
export function waitingSteps(view: View): number[] {
  return orderIn(view).flatMap((at, position) => (view.peek(at).value === 'ready' ? [position] : []));
}

/** Runs timelines. Equal steps are one component in all of them, so that fuzzed runs share what is learnt. */
export class Timelines {
  private readonly entries: Entry[] = [];
  private readonly addresses = new Map<string, Address>();

  readonly model: Model = {
    families: {
      step: { component: (id, world) => this.component(id, world) },
      timeline: cells(),
      seen: cells(),
      requested: cells(),
      created: cells(),
    },
    onFact: (fact, cluster) => {
      watchForLines(fact, cluster);
      if (isFact(fact, 'write')) recordCrdOrder(fact, cluster);
    },
  };

  /** Names the steps. The result identifies the timeline. */
  register(timeline: readonly TimelineStep[]): Address[] {
    return timeline.map((given, position) => {
      const step = position === 0 ? { ...given, at: given.at ?? 0 } : given;
      const key = JSON.stringify([position, step]);
      const at = this.addresses.get(key) ?? `step ${this.entries.push({ step, position }) - 1}`;
      this.addresses.set(key, at);
      return at;
    });
  }

  start(tx: Transaction, order: readonly Address[]): void {
    writeCell(tx, ORDER, order);
    for (const at of order) tx.start(at);
  }

  private entryAt(at: Address): Entry {
    return this.entries[Number(at.slice('step '.length))] as Entry;
  }

  private component(id: string, world: World): Component {
    const at = `step ${id}`;
    const entry = this.entryAt(at);
    const { step, position } = entry;
    const { action } = step;
    const parts = partsOf(action);
    const isExpect = action.type === 'expect';
    const offer = (part: number): Step => ({
      label: parts.length > 1 ? `${action.type} ${part + 1}` : action.type,
      role: isExpect ? 'last' : 'fair',
      priority: isExpect ? AFTER_CACHES + position : BEFORE_CONTROLLERS,
      run: (tx) => {
        const order = orderIn(tx);
        if (order.slice(0, position).some((earlier) => this.goesFirst(tx, earlier))) tx.refuse();
        carryOut({ tx, world }, entry, parts[part] as Action);
        tx.send(at, { type: 'performed' });
        const next = order[position + 1];
        if (next && part === parts.length - 1 && tx.peek(next).value === 'following') tx.send(next, { type: 'due' });
      },
    });
    const slack = (step.latest ?? step.at ?? 0) - (step.at ?? 0);
    return {
      machine: stepMachine,
      label: stepLabel(position),
      input: { at: step.at, slack, every: step.every, until: step.until, parts: isExpect ? 0 : parts.length },
      isPunctual: () => true,
      timerPriority: TIMER_FIRST,
      offers: ({ value, context }) => (value === 'ready' ? [offer((context as StepContext).part)] : []),
      route: ({ type }, tx) => {
        if (type === 'over' && !isExpect) note(tx, { kind: 'disturbed' });
        if (type !== 'lifted') return;
        note(tx, { kind: 'story', level: 'action', actor: 'api-server', text: `the ${action.type} ends` });
        undo({ tx, world }, action);
      },
    };
  }

  /** Steps that are due together run in the order written. */
  private goesFirst(tx: Transaction, at: Address): boolean {
    return (
      this.entryAt(at).step.action.type !== 'waitFor' && (tx.peek(at).value === 'ready' || tx.isDue(at, DUE_TIMER))
    );
  }
}

function carryOut(cluster: Cluster, { step, position }: Entry, action: Action): void {
  const { tx } = cluster;
  const report = (failure: string | undefined): void => note(tx, { kind: 'expectation', position, failure });
  if ('expectation' in action) {
    const failure = shortfall(tx, action.expectation);
    if (failure && action.type === 'waitFor') tx.refuse();
    report(failure);
    return;
  }
  tell(tx, action);
  const reply = perform(cluster, action);
  const refusal = reply && !succeeded(reply) ? String(reply.body.message) : undefined;
  if (step.refused === undefined) {
    if (refusal) report(`the server refused the step: ${refusal}`);
  } else if (refusal?.includes(step.refused)) report(undefined);
  else report(refusal ? `the step was refused with: ${refusal}` : 'the step was not refused');
}

function tell(tx: Transaction, action: Action): void {
  const actor = action.type === 'stall' || action.type === 'reject' ? 'api-server' : 'user';
  const target = 'remote' in action ? action.remote : 'controller' in action ? action.controller : 'api-server';
  note(tx, {
    kind: 'story',
    level: 'action',
    actor,
    target: target === actor ? undefined : target,
    object:
      'object' in action
        ? action.object
        : 'manifests' in action && action.manifests?.[0]
          ? keyOf(action.manifests[0])
          : undefined,
    text: describeAction(action),
  });
}
