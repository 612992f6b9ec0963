import { describeValue } from '../../model/custom/pure-machine.js';
import type { Move } from '../engine/moves.js';
import type { Witness } from '../engine/prove.js';
import type { Run } from '../engine/run/simulation.js';
import type { Schedule } from '../engine/schedule.js';
import type { Slots } from '../engine/slots.js';
import type { Message, Property } from '../engine/system.js';
import { breachKey, type Violation } from '../engine/violation.js';
import type { Finding, Result } from '../report/report.js';
import type { Line } from './narrate.js';
import { describeEvent, ENVIRONMENT, type PlainSystem } from './plain-system.js';
import { traceOf } from './trace.js';

const ORDERS = {
  check: 'every order of the steps of an instant, with each `may` event at any moment',
  fuzz: 'random orders, delays and `may` events',
  replay: 'one run, until its state repeats',
};

/** One line a step: what set it off, the messages that followed, and the states that it left. */
function narrate(move: Move, slots: Slots, system: PlainSystem): Line[] {
  const sent = move.facts.filter(({ kind }) => kind === 'message');
  const slot = slots.at(move.offer.actor);
  const owner = slot?.kind === 'timer' ? slot.owner : slot;
  const actor = owner?.kind === 'component' ? owner.address : ENVIRONMENT;
  if (actor.includes(' ')) return [{ label: move.label, actor: 'time', kind: 'event', text: 'the deadline passes' }];
  const messages = sent.map(({ from, to, message }) => {
    const event = describeEvent(message as Message);
    return from === ENVIRONMENT ? `gets ${event}` : `${from} sends ${event} to ${to}`;
  });
  const states = [...move.writes].flatMap(([index, value]) => {
    const written = slots.at(index);
    if (written.kind !== 'component' || !Object.hasOwn(system.definition.components, written.address)) return [];
    const { value: state, context } = slots.local(written, value);
    const parts = [describeValue(state), Object.keys(context).length > 0 && JSON.stringify(context)];
    return [`${written.address} is ${parts.filter(Boolean).join(' ')}`];
  });
  const cause = slot ? (slot.kind === 'timer' ? [`its timer fires`] : []) : ['starts the system'];
  const text = [...cause, ...messages, ...(slot ? states : [])].join('; ');
  return [{ label: move.label, actor, kind: move.optional ? 'action' : 'event', text }];
}

/** The run up to the very step that breaks an invariant. */
function cutShort(run: Run, { property, instant }: Violation): Run {
  const last = instant === undefined ? undefined : run.instants[instant];
  if (!last) return run;
  const isBad = ({ state }: { state: number }): boolean =>
    run.space.judgeBy([property], state).some(({ status }) => status === 'bad');
  const steps = last.steps.slice(0, last.steps.findIndex(isBad) + 1 || undefined);
  return { ...run, instants: [...run.instants.slice(0, instant), { ...last, steps }] };
}

/** Gathers what runs and searches of a plain system show into one result. */
export class PlainLedger {
  /** The violations shown so far, by `breachKey`. */
  readonly shown = new Set<string>();
  readonly judged = new Set<Property>();
  /** Each is a reason why the result can't be `holds`. */
  readonly doubts = new Set<string>();
  readonly remarks = new Set<string>();
  readonly bounds: Record<string, string | number>;
  readonly stats: { states: number; transitions: number; runs?: number } = { states: 0, transitions: 0 };
  seed: number | null = null;
  /** What makes the first finding happen again. */
  schedule: Schedule | undefined;
  private readonly findings: Finding[] = [];
  private readonly started = performance.now();

  constructor(
    private readonly system: PlainSystem,
    private readonly mode: keyof typeof ORDERS,
    private readonly onFinding?: (result: Result) => void,
  ) {
    this.bounds = { orders: ORDERS[mode], time: 'steps take no time' };
  }

  countJudged(properties: Iterable<Property>): void {
    for (const property of properties) this.judged.add(property);
  }

  add({ run, violations, schedule }: Witness): void {
    this.countJudged(run.space.judged);
    for (const violation of violations.filter((each) => !this.shown.has(breachKey(each)))) {
      this.shown.add(breachKey(violation));
      this.schedule ??= schedule ?? { prefix: [] };
      const trace = traceOf(cutShort(run, violation), violation, (move) => narrate(move, run.space.slots, this.system));
      const explanation = typeof violation.detail === 'string' ? violation.detail : 'Its steps never end.';
      this.findings.push(this.finding(violation.property, explanation, trace));
      this.onFinding?.(this.result(false));
    }
  }

  /** `finished`: nothing more is going to be tried. */
  result(finished: boolean): Result {
    const complete = finished && this.doubts.size === 0;
    const unjudged = this.system.properties.filter((property) => complete && !this.judged.has(property));
    const neverTrue = unjudged.filter(({ mode }) => mode === 'sometimes');
    const idle = unjudged.filter(({ mode }) => mode !== 'sometimes').map(({ name }) => name);
    const findings = [
      ...this.findings,
      ...neverTrue.map((property) =>
        this.finding(property, `${property.name} is true in no run that was made.`, {
          actions: [],
          prefix: [],
          loop: [],
        }),
      ),
    ];
    return {
      name: this.system.definition.name,
      mode: this.mode,
      flux: null,
      verdict: findings.length > 0 ? 'violated' : complete ? 'holds' : 'inconclusive',
      complete,
      bounds: this.bounds,
      assumptions: [],
      notes: [...this.doubts, ...this.remarks, ...(idle.length > 0 ? [`nothing to judge for ${idle.join(', ')}`] : [])],
      seed: this.seed,
      findings,
      expectations: { passed: 0, failed: [] },
      stats: { ...this.stats, milliseconds: Math.round(performance.now() - this.started) },
    };
  }

  private finding({ name }: Property, explanation: string, trace: Finding['trace']): Finding {
    const object = this.system.definition.name;
    return { property: name, object, affects: [], explanation, assumes: [], known: false, remedies: [], trace };
  }
}
