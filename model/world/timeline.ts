import type { Address, Component, Step, Transaction, View } from '../../src/engine/system.js';
import { isSuccess } from '../kubernetes/cluster/server.js';
import { keyOf } from '../kubernetes/object.js';
import { cells, readCell, writeCell } from '../runtime/cell.js';
import type { Cluster, Model, World } from '../runtime/definition.js';
import { isFact, note } from '../runtime/facts.js';
import type { Action } from './action.js';
import { describeAction } from './describe-action.js';
import { shortfall, watchForLines } from './expectation.js';
import { recordCrdOrder } from './kubectl-get.js';
import { perform, splitByManifest, undo } from './perform.js';
import type { TimelineStep } from './scenario.js';
import { DUE_TIMER, type StepContext, type StepTiming, stepMachine } from './step-machine.js';

const PROGRESS: Address = 'timeline progress';
const TIMER_FIRST = 0;
const BEFORE_CONTROLLERS = 1;
const AFTER_CACHES = 100;

interface Entry {
  readonly step: TimelineStep;
  readonly position: number;
}

type Progress = {
  readonly plan: number;
  /** The position of each step that has been started and is not over. */
  readonly started: Readonly<Record<Address, number>>;
  /** How many single steps are not over. */
  readonly left: number;
};

/**
 * When each step of a timeline is started. If all timers ran from the beginning, each state would hold them all, and
 * a long timeline would cost the cube of its length. So a step's timer is set when the last fixed time before it comes.
 */
interface Plan {
  readonly order: readonly Address[];
  /** The steps that are started when the step at a position falls due, or at `BEGINNING`. */
  readonly starts: ReadonlyMap<number, readonly number[]>;
}

const BEGINNING = -1;
const MOST_DUE_TOGETHER = 6;
const stepLabel = (position: number): string => `step ${position + 1}`;
const progressIn = (view: View): Progress => readCell<Progress>(view, PROGRESS) ?? { plan: 0, started: {}, left: 0 };
const isSingle = ({ action, every, until }: TimelineStep): boolean =>
  action.type !== 'expect' && (every === undefined || until !== undefined);

/** Whether no more single steps are to come. */
export const singleStepsAreOver = (view: View): boolean => progressIn(view).left === 0;

/** The positions of the steps that wait for something, and so hold up those that follow them. */
export function waitingSteps(view: View): number[] {
  const waiting = Object.entries(progressIn(view).started).filter(([at]) => view.peek(at).value === 'ready');
  return waiting.map(([, position]) => position).sort((a, b) => a - b);
}

/** Most steps without a time are left out, and started by the step that they follow. */
function startsOf(steps: readonly TimelineStep[]): Plan['starts'] {
  const early = steps.flatMap((step, position) => (startsEarly(step, steps[position - 1]) ? [position] : []));
  const starts = new Map([[BEGINNING, early]]);
  const timed = steps.flatMap(({ at, latest = at }, position) => (at === undefined ? [] : [{ at, latest, position }]));
  let [previous, current] = [early, early];
  let now = 0;
  for (const { at, latest, position } of timed.sort((a, b) => a.at - b.at)) {
    (at > now ? current : previous).push(position);
    if (at === now || latest !== at) continue;
    [now, previous, current] = [at, current, []];
    starts.set(position, current);
  }
  return starts;
}

/** Timers that fall due together are tried in every order. So past the first few, a step just follows the one before. */
function isInCrowd(timeline: readonly TimelineStep[], position: number): boolean {
  const time = timeline[position]?.at;
  const isPlain = ({ at, latest = at, every, until, action }: TimelineStep): boolean =>
    at === time && latest === time && (every ?? until) === undefined && action.type !== 'waitFor';
  return position >= MOST_DUE_TOGETHER && timeline.slice(position - MOST_DUE_TOGETHER, position + 1).every(isPlain);
}

/**
 * Two kinds of step without a time are started at the beginning: one with `until`, which counts from there, and one
 * after a step that repeats, which would otherwise start it again on each repeat.
 */
const startsEarly = ({ at, until }: TimelineStep, before: TimelineStep | undefined): boolean =>
  at === undefined && (until !== undefined || before?.every !== undefined);

/** Runs timelines. Equal steps are one component in all of them, so that fuzzed runs share what is learnt. */
export class Timelines {
  private readonly entries: Entry[] = [];
  private readonly addresses = new Map<string, Address>();
  private readonly plans: Plan[] = [];
  private readonly planIds = new Map<string, number>();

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
  register(timeline: readonly TimelineStep[]): number {
    const order = timeline.map((given, position) => {
      const at = position === 0 ? (given.at ?? 0) : isInCrowd(timeline, position) ? undefined : given.at;
      const step = { ...given, at };
      const key = JSON.stringify([position, step]);
      const address = this.addresses.get(key) ?? `step ${this.entries.push({ step, position }) - 1}`;
      this.addresses.set(key, address);
      return address;
    });
    const steps = order.map((at) => this.entryAt(at).step);
    const plan = this.planIds.get(String(order)) ?? this.plans.push({ order, starts: startsOf(steps) }) - 1;
    this.planIds.set(String(order), plan);
    return plan;
  }

  start(tx: Transaction, plan: number): void {
    const { order, starts } = this.plans[plan] as Plan;
    const left = order.filter((at) => isSingle(this.entryAt(at).step)).length;
    writeCell(tx, PROGRESS, { plan, started: {}, left });
    this.startSteps(tx, starts.get(BEGINNING), 0);
  }

  private planIn(tx: Transaction): Plan {
    return this.plans[progressIn(tx).plan] as Plan;
  }

  private startSteps(tx: Transaction, positions: readonly number[] | undefined, now: number): void {
    if (!positions?.length) return;
    const progress = progressIn(tx);
    const started = { ...progress.started };
    for (const position of positions) {
      const at = this.planIn(tx).order[position] as Address;
      started[at] = position;
      tx.start(at, timingOf(this.entryAt(at).step, now));
    }
    writeCell(tx, PROGRESS, { ...progress, started });
  }

  private release(tx: Transaction, position: number): void {
    const { order } = this.planIn(tx);
    const at = order[position];
    if (!at || this.entryAt(at).step.at !== undefined) return;
    if (!startsEarly(this.entryAt(at).step, this.entryAt(order[position - 1] as Address).step))
      this.startSteps(tx, [position], 0);
    if (tx.isAwake(at) && tx.peek(at).value === 'following') tx.send(at, { type: 'due' });
  }

  private entryAt(at: Address): Entry {
    return this.entries[Number(at.slice('step '.length))] as Entry;
  }

  private component(id: string, world: World): Component {
    const at = `step ${id}`;
    const entry = this.entryAt(at);
    const { step, position } = entry;
    const { action } = step;
    const parts = splitByManifest(action);
    const isExpect = action.type === 'expect';
    const offer = (part: number): Step => ({
      label: parts.length > 1 ? `${action.type} ${part + 1}` : action.type,
      role: isExpect ? 'last' : 'fair',
      priority: isExpect ? AFTER_CACHES + position : BEFORE_CONTROLLERS,
      run: (tx) => {
        const started = Object.entries(progressIn(tx).started);
        if (started.some(([other, place]) => place < position && this.goesFirst(tx, other))) tx.refuse();
        carryOut({ tx, world }, entry, parts[part] as Action);
        tx.send(at, { type: 'performed' });
        if (part === parts.length - 1) this.release(tx, position + 1);
      },
    });
    const open: Step = {
      label: 'window opens',
      role: 'fair',
      priority: TIMER_FIRST,
      run: (tx) => tx.send(at, { type: tx.choose(['later', 'due']) }),
    };
    return {
      machine: stepMachine,
      label: stepLabel(position),
      input: timingOf(step, 0),
      isEventful: true,
      timerPriority: TIMER_FIRST,
      offers: ({ value, context }) =>
        value === 'ready' ? [offer((context as StepContext).part)] : value === 'opening' ? [open] : [],
      route: ({ type }, tx) => {
        if (type === 'arrived') this.startSteps(tx, this.planIn(tx).starts.get(position), step.at ?? 0);
        if (type !== 'lifted') return;
        const [actor, text] =
          action.type === 'stop' ? [action.controller, 'starts again'] : ['api-server', `the ${action.type} ends`];
        note(tx, { kind: 'story', level: 'action', actor, text });
        undo({ tx, world }, action);
      },
      finish: (_, tx) => {
        const { plan, started, left } = progressIn(tx);
        const { [at]: _position, ...others } = started;
        writeCell(tx, PROGRESS, { plan, started: others, left: left - Number(isSingle(step)) });
        if (!isExpect) note(tx, { kind: 'disturbed' });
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

/** The step's times, counted from `now`. */
function timingOf({ at, latest, every, until, action }: TimelineStep, now: number): StepTiming {
  const fromNow = (time: number | undefined): number | undefined => (time === undefined ? time : time - now);
  const slack = at === undefined ? 0 : (latest ?? at) - at;
  return { at: fromNow(at), slack, every, until: fromNow(until), parts: splitByManifest(action).length };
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
  const refusal = reply && !isSuccess(reply) ? String(reply.body.message) : undefined;
  if (step.refused === undefined) {
    if (refusal) report(`the server refused the step: ${refusal}`);
  } else if (refusal?.includes(step.refused)) report(undefined);
  else report(refusal ? `the step was refused with: ${refusal}` : 'the step was not refused');
}

function tell(tx: Transaction, action: Action): void {
  const actor = action.type === 'stall' || action.type === 'reject' ? 'api-server' : 'user';
  const target = 'remote' in action ? action.remote : 'controller' in action ? action.controller : 'api-server';
  const first = 'manifests' in action ? action.manifests?.[0] : undefined;
  const object = 'object' in action ? action.object : first && keyOf(first);
  const text = describeAction(action);
  note(tx, { kind: 'story', level: 'action', actor, target: target === actor ? undefined : target, object, text });
}
