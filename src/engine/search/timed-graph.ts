import type { Mark, TimerSlot } from '../state/slots.js';
import type { State } from '../state/vectors.js';
import { settledKey } from '../step/loops.js';
import type { Move } from '../step/moves.js';
import type { Settled } from '../step/space.js';
import type { Boot } from '../system.js';
import type { Ending, InstantSummary, InstantViolation } from './instant.js';
import type { Idle, Instants } from './instants.js';
import { Zone } from './zone.js';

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
  private readonly alike = new Map<string, TimedNode[]>();
  private readonly zoneCounts = new Map<State, number>();
  private readonly known = new Map<string, TimedNode>();
  private readonly seen = new Set<InstantSummary>();

  private readonly keepPhases: boolean;

  constructor(private readonly instants: Instants) {
    this.keepPhases = instants.precision.keepPhases;
  }

  boot(boot: Boot): void {
    const { space } = this.instants;
    const move = space.impose(0, 'boot', boot);
    const summary = this.instants.explore(space.empty, move ? space.take(space.empty, move) : space.empty, {
      outside: true,
    });
    this.enter(undefined, [], Zone.EMPTY, summary);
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
    for (const [due, zone] of dueSets(node.zone.elapsed(), running)) {
      if (due.length > 0) this.fire(node, due, zone);
      else this.fireBetweenDeadlines(node, zone);
    }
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
    const mayOverlap = this.instants.judgesEveryStep && node.idle.size > 1;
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
    this.merge(far);
    return zone.withHeadStart(far.map(({ index }) => index));
  }

  private merge(timers: readonly TimerSlot[]): void {
    this.hasMerged = true;
    for (const timer of timers) this.widened.add(timer);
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
    const idle = new Map<TimerSlot, Idle>();
    for (const [timer, candidate] of candidates) {
      // A timer that was armed for longer than its period stays exact until it has fired.
      const upper = zone.has(timer.index) ? zone.upper(timer.index) : 0;
      if (upper > candidate.period && Number.isFinite(upper)) continue;
      idle.set(timer, candidate);
      if (!this.keepPhases) zone = zone.without(timer.index);
      else if (isDrifting(timer)) zone = zone.withoutDeadline(timer.index);
    }
    const zones = this.zoneCounts.get(settled.state) ?? 0;
    const { mergesZones } = this.instants.precision;
    if (zones >= ZONES_BEFORE_WIDENING && !this.keepPhases) zone = this.widen(zone);
    if (zones >= ZONES_BEFORE_WIDENING && mergesZones) zone = this.hasten(zone, settled);
    const kind = `${settledKey(settled)} ${zone.timers}`;
    const key = `${kind} ${zone.key}`;
    const alike = this.alike.get(kind) ?? [];
    let node = this.known.get(key);
    if (node) return node;
    node = mergesZones ? alike.findLast((other) => other.zone.includes(zone)) : undefined;
    if (node) this.merge(settled.timers.filter(({ index }) => zone.has(index)));
    else {
      this.instants.budget.countStates();
      node = { settled, zone, idle, edges: [] };
      this.zoneCounts.set(settled.state, zones + 1);
      this.alike.set(kind, alike);
      alike.push(node);
      this.nodes.push(node);
    }
    this.known.set(key, node);
    return node;
  }
}

/** Whether the timer is idle and has no deadline left. */
export const drifts = ({ idle, zone }: TimedNode, timer: TimerSlot): boolean =>
  idle.has(timer) && (!zone.has(timer.index) || zone.upper(timer.index) === Number.POSITIVE_INFINITY);

/** Each set of timers that can be the first to fall due, together; and the empty set, for the moments before. */
function* dueSets(zone: Zone, [timer, ...others]: readonly TimerSlot[]): Generator<[TimerSlot[], Zone]> {
  if (!timer) {
    yield [[], zone];
    return;
  }
  const now = zone.whereAtMost(timer.index, 0);
  if (now) for (const [due, rest] of dueSets(now, others)) yield [[timer, ...due], rest];
  const later = zone.whereAbove(timer.index, 0);
  if (later) yield* dueSets(later, others);
}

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
  let branches: Branch[] = zone ? [{ zone, replaced: [] }] : [];
  for (const [timer, { phase, earliest, latest }] of ending.timers) {
    const { index } = timer;
    branches = branches.flatMap(({ zone: before, replaced }): Branch[] => {
      if (phase === 'off') return [{ zone: before.without(index), replaced }];
      if (phase === 'set') return [{ zone: before.with(index, earliest, latest), replaced }];
      const kept = before.whereAtMost(index, latest);
      const beaten = before.whereAbove(index, earliest)?.with(index, earliest, latest);
      return [
        ...(kept ? [{ zone: kept, replaced }] : []),
        ...(beaten ? [{ zone: beaten, replaced: [...replaced, timer] }] : []),
      ];
    });
  }
  return branches;
}
