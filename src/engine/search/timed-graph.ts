import type { Mark, TimerSlot } from '../state/slots.js';
import type { TimerState } from '../state/timer-states.js';
import type { State } from '../state/vectors.js';
import { settledKey } from '../step/loops.js';
import type { Move } from '../step/moves.js';
import type { Settled } from '../step/space.js';
import type { Boot } from '../system.js';
import type { Ending, InstantSummary, InstantViolation } from './instant.js';
import type { Idle, Instants } from './instants.js';
import { Zone } from './zone.js';
import { ZonesMet } from './zones-met.js';

/** A settled state, and what is known of its timers' remaining times. */
export interface TimedNode {
  readonly settled: Settled;
  readonly zone: Zone;
  /** The timers whose firing changes nothing. They drift, so they may be due at any moment. */
  readonly idle: ReadonlyMap<TimerSlot, Idle>;
  readonly edges: TimedEdge[];
  /** The edge by which it was first reached. */
  parent?: TimedEdge;
}

/** The start of an instant: from where, with which timers due, by which steps. */
export interface Passage {
  /** Absent for the boot. */
  readonly from?: TimedNode;
  readonly due: readonly TimerSlot[];
  readonly moves: readonly Move[];
}

export interface TimedEdge extends Passage {
  readonly to: TimedNode;
  /** Absent on the self-loop of a state that has only idle timers. */
  readonly ending?: Ending;
  readonly marks: readonly Mark[];
  /** The timers armed again whose new deadline came first. */
  readonly replaced: readonly TimerSlot[];
}

export interface PassageViolation extends InstantViolation, Passage {}

/** A settled state can be met at so many times before its windows are widened. */
const ZONES_BEFORE_WIDENING = 16;

/** A deadline is far if so many of the nearest fit before it. */
const FAR = 8;

type Branch = { readonly zone: Zone; readonly replaced: readonly TimerSlot[] };

/** The graph of settled states. Time passes on its edges and no deadline is skipped, so its cycles are fair. */
export class TimedGraph {
  readonly nodes: TimedNode[] = [];
  readonly bootEdges: TimedEdge[] = [];
  readonly violations: PassageViolation[] = [];
  /** Whether the search went no further than a livelock. */
  stoppedAtLivelock = false;
  /** The timers that may fire anywhere in a window, each with the longest that it was armed for. */
  private readonly windows = new Map<TimerSlot, number>();
  /** Whether some zone stands for one that it merely includes, or has far deadlines brought near. */
  hasMerged = false;
  /** The timers whose time left is not known exactly. */
  private readonly widened = new Set<TimerSlot>();
  /** What each timer was last armed for. */
  private readonly armedFor = new Map<TimerSlot, number>();
  private readonly met = new Map<State | string, ZonesMet<TimedNode>>();
  private readonly seen = new Set<InstantSummary>();

  private readonly keepPhases: boolean;

  constructor(private readonly instants: Instants) {
    this.keepPhases = instants.precision.keepPhases;
  }

  boot(boot: Boot): void {
    this.enter(undefined, [], Zone.EMPTY, this.instants.first(boot));
  }

  expand(node: TimedNode): void {
    const running = node.settled.timers.filter((timer) => !node.idle.has(timer));
    const stops = node.settled.livelock !== undefined && !this.instants.precision.passesLivelocks;
    if (stops || running.length === 0) {
      node.edges.push({ from: node, to: node, due: [], moves: [], marks: [], replaced: [] });
    }
    this.stoppedAtLivelock ||= stops;
    if (stops) return;
    for (const timer of node.idle.keys()) if (!drifts(node, timer)) this.fireIdly(node, timer);
    this.fireEach(node, node.zone.elapsed(), running, []);
  }

  /** Each set of timers that can be the first to fall due, together; and the empty set, for the moments before. */
  private fireEach(node: TimedNode, zone: Zone, undecided: readonly TimerSlot[], due: readonly TimerSlot[]): void {
    const timer = undecided[0];
    if (timer) {
      const now = zone.whereAtMost(timer.index, 0);
      if (now) this.fireEach(node, now, undecided.slice(1), [...due, timer]);
      const later = zone.whereAbove(timer.index, 0);
      if (later) this.fireEach(node, later, undecided.slice(1), due);
    } else if (due.length > 0) this.fire(node, due, zone);
    else this.fireBetweenDeadlines(node, zone);
  }

  /** The first firing of an idle timer is on time. It drifts from then on. */
  private fireIdly(from: TimedNode, timer: TimerSlot): void {
    const { period, summary } = from.idle.get(timer) as Idle;
    const zone = from.zone.elapsed().whereAtMost(timer.index, 0)?.with(timer.index, period, period);
    if (!zone) return;
    const to = this.nodeOf(from.settled, zone, from.idle, (each) => each === timer || drifts(from, each));
    const edge = { from, to, due: [timer], moves: [], ending: summary.endings[0], marks: [], replaced: [] };
    to.parent ??= edge;
    from.edges.push(edge);
  }

  /** What comes from outside can come at any moment, and also in the middle of an idle timer's instant. */
  private fireBetweenDeadlines(node: TimedNode, zone: Zone): void {
    if (node.settled.offers.length > 0) this.fire(node, [], zone);
    const { space, precision } = this.instants;
    const mayBeDisturbed = !precision.isUndisturbed && !space.isSpent(node.settled.state);
    const mayOverlap = this.instants.explorer.ofEveryStep.length > 0 && node.idle.size > 1;
    for (const [timer, { summary, isOpen }] of node.idle) {
      const due = zone.has(timer.index) ? zone.whereAtMost(timer.index, 0) : zone;
      if (due && ((isOpen && mayBeDisturbed) || mayOverlap)) this.fire(node, [timer], due);
      else if (due) this.record(node, [timer], summary);
    }
  }

  private fire(node: TimedNode, due: readonly TimerSlot[], zone: Zone): void {
    const mayBeDue = this.keepPhases
      ? new Map([...node.idle].filter(([{ index }]) => zone.whereAtMost(index, 0)))
      : node.idle;
    this.enter(node, due, zone, this.instants.of(node.settled, due, mayBeDue));
  }

  private record(from: TimedNode | undefined, due: readonly TimerSlot[], summary: InstantSummary): void {
    if (this.seen.has(summary)) return;
    this.seen.add(summary);
    for (const violation of summary.violations) this.violations.push({ ...violation, from, due });
  }

  private enter(from: TimedNode | undefined, due: readonly TimerSlot[], zone: Zone, summary: InstantSummary): void {
    this.record(from, due, summary);
    const unprompted = from !== undefined && due.every((timer) => from.idle.has(timer));
    for (const ending of summary.endings) {
      // A livelock that can end by itself may do so at any moment.
      if (unprompted && !ending.disturbed && !from.settled.livelock) continue;
      for (const [timer, { phase, earliest, latest }] of ending.timers) {
        if (phase === 'set') this.armedFor.set(timer, latest);
        if (phase === 'set' && earliest < latest)
          this.windows.set(timer, Math.max(latest, this.windows.get(timer) ?? 0));
      }
      const idle = this.instants.idleIn(ending.settled);
      for (const branch of zonesAfter(zone, ending, from?.idle ?? new Map(), idle, this.keepPhases)) {
        const driftsOn = (timer: TimerSlot): boolean => {
          const isRenewed = ending.timers.get(timer)?.phase === 'set' || branch.replaced.includes(timer);
          return from !== undefined && drifts(from, timer) && !isRenewed;
        };
        const to = this.nodeOf(ending.settled, branch.zone, idle, driftsOn);
        const edge = { from, to, due, moves: ending.moves, ending, marks: ending.marks, replaced: branch.replaced };
        to.parent ??= edge;
        if (!ending.disturbed && !unprompted) (from?.edges ?? this.bootEdges).push(edge);
        this.instants.budget.transitions++;
      }
    }
  }

  /**
   * A retry every 5ms in a window of 5m would meet one state at 60,000 times. So the search forgets how much of each
   * window is left. That adds runs, which confirmation rules out, and cycles, which `deadlinesIn` does.
   */
  private widen(exact: Zone): Zone {
    let zone = exact;
    for (const [timer, longest] of this.windows) {
      if (!zone.has(timer.index)) continue;
      zone = zone.with(timer.index, 0, longest);
      this.widened.add(timer);
    }
    return zone;
  }

  /** Likewise a retry every minute before a deadline in a year. Far deadlines keep their distances from each other. */
  private hasten(zone: Zone, { timers }: Settled): Zone {
    const running = timers.filter(({ index }) => zone.has(index));
    const nearest = Math.min(...running.map((timer) => this.armedFor.get(timer) ?? 0));
    const far = running.filter(({ index }) => zone.upper(index) > FAR * nearest);
    if (far.length === 0 || far.length === running.length) return zone;
    this.merge(far, zone);
    return zone.withHeadStart(far.map(({ index }) => index));
  }

  private merge(timers: readonly TimerSlot[], zone: Zone): void {
    this.hasMerged = true;
    for (const timer of timers) if (zone.has(timer.index)) this.widened.add(timer);
  }

  /** For each widened timer, the edges of which a cycle needs one, as no timer runs for ever without firing. */
  deadlinesIn(edges: readonly TimedEdge[]): ((edge: TimedEdge) => boolean)[] | undefined {
    const wants = [...this.widened].map(
      (timer) => (edge: TimedEdge) =>
        !edge.to.settled.timers.includes(timer) || edge.to.idle.has(timer) || (edge.ending?.timers.has(timer) ?? true),
    );
    return wants.every((wanted) => edges.some(wanted)) ? wants : undefined;
  }

  private nodeOf(
    settled: Settled,
    exact: Zone,
    candidates: ReadonlyMap<TimerSlot, Idle>,
    isDrifting: (timer: TimerSlot) => boolean,
  ): TimedNode {
    let zone = exact;
    let idle = candidates;
    for (const [timer, { period }] of candidates) {
      // A timer that was armed for longer than its period stays exact until it has fired.
      const upper = zone.has(timer.index) ? zone.upper(timer.index) : 0;
      if (upper > period && Number.isFinite(upper)) idle = new Map([...idle].filter(([other]) => other !== timer));
      else if (!this.keepPhases) zone = zone.without(timer.index);
      else if (isDrifting(timer)) zone = zone.withoutDeadline(timer.index);
    }
    const key = settled.livelock ? settledKey(settled) : settled.state;
    const met = this.met.get(key) ?? new ZonesMet();
    const { mergesZones } = this.instants.precision;
    const isCrowded = met.nodes.length >= ZONES_BEFORE_WIDENING;
    if (isCrowded && !this.keepPhases) zone = this.widen(zone);
    if (isCrowded && mergesZones) zone = this.hasten(zone, settled);
    const equal = met.equal(zone);
    if (equal) return equal;
    const wider = mergesZones ? met.including(zone) : undefined;
    if (wider) {
      this.merge(settled.timers, zone);
      return wider;
    }
    this.instants.budget.countStates();
    const node: TimedNode = { settled, zone, idle, edges: [], parent: undefined };
    met.add(node);
    this.met.set(key, met);
    this.nodes.push(node);
    return node;
  }
}

/** Whether the timer is idle and has no deadline left. */
export const drifts = ({ idle, zone }: TimedNode, timer: TimerSlot): boolean =>
  idle.has(timer) && (!zone.has(timer.index) || zone.upper(timer.index) === Number.POSITIVE_INFINITY);

function zonesAfter(
  start: Zone,
  ending: Ending,
  idleBefore: ReadonlyMap<TimerSlot, Idle>,
  idleAfter: ReadonlyMap<TimerSlot, Idle>,
  keepPhases: boolean,
): Branch[] {
  let zone: Zone | undefined = start;
  for (const [timer, { period }] of idleBefore) {
    const change = ending.timers.get(timer);
    if (keepPhases) zone = zone?.whereAtMost(timer.index, change?.joined ? 0 : period);
    else if (change ? change.phase === 'sooner' : idleAfter.get(timer)?.period !== period) {
      zone = zone?.with(timer.index, 0, period);
    }
  }
  const rearmed: [TimerSlot, TimerState][] = [];
  for (const change of ending.timers) {
    const [timer, { phase, earliest, latest }] = change;
    const { index } = timer;
    // The phase of one that is idle from now on would only be forgotten again.
    const isIdle = phase === 'set' && !keepPhases && latest <= (idleAfter.get(timer)?.period ?? -1);
    if (phase === 'off' || isIdle) zone = zone?.without(index);
    else if (phase === 'set') zone = zone?.with(index, earliest, latest);
    else rearmed.push(change);
  }
  return rearmed.reduce(keepingTheEarlier, zone ? [{ zone, replaced: [] }] : []);
}

/** A timer that is armed while it runs keeps its old deadline or takes the new one, whichever comes first. */
function keepingTheEarlier(branches: Branch[], [timer, { earliest, latest }]: [TimerSlot, TimerState]): Branch[] {
  return branches.flatMap(({ zone, replaced }) => {
    const kept = zone.whereAtMost(timer.index, latest);
    const beaten = zone.whereAbove(timer.index, earliest)?.with(timer.index, earliest, latest);
    return [
      ...(kept ? [{ zone: kept, replaced }] : []),
      ...(beaten ? [{ zone: beaten, replaced: [...replaced, timer] }] : []),
    ];
  });
}
