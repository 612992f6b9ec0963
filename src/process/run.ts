import { displayKey, type GroupKind, parseKey } from '../../model/kubernetes/object.js';
import { type InjectedFault, SAME_END_STATE } from '../../model/world/programs.js';
import { formatDuration } from '../engine/duration.js';
import type { Property } from '../engine/system.js';
import type { FailedExpectation } from '../report/report.js';
import { agendaOf, type Turn } from './agenda.js';
import { generatedPattern, type Norm, type Snapshot } from './end-state.js';
import { setUp } from './initial-cluster.js';
import type { Call } from './injector.js';
import type { Journal } from './journal.js';
import type { Observed } from './judge.js';
import { takePorts } from './launch.js';
import { Performer } from './performer.js';
import { type Setting, Stage } from './stage.js';
import { limitOf, PATIENCE, Trouble, untilQuiet, type Wait } from './waiting.js';

export interface RunPlan {
  readonly faults: readonly InjectedFault[];
  /** What runs without faults are like. */
  readonly usual?: { readonly norm: Norm; readonly watches: readonly number[]; readonly lastQuiet: number };
  /** It waits as though the cluster always looked wrong, since other runs will be compared with it. */
  readonly isPatient?: boolean;
  /** Makes its uids, resourceVersions and generated names unlike those of other runs. */
  readonly firstRevision?: number;
}

/** A step that was taken, with the kinds that changed from then until the next. */
export interface TakenStep {
  readonly number: number;
  readonly kinds: ReadonlySet<GroupKind>;
}

export interface RunRecord {
  readonly faults: readonly InjectedFault[];
  readonly struck: ReadonlySet<InjectedFault>;
  readonly violations: readonly Observed[];
  readonly judged: ReadonlySet<Property>;
  /** By the step's number. Undefined for one that is met. */
  readonly expectations: ReadonlyMap<number, FailedExpectation | undefined>;
  readonly trouble: Trouble | undefined;
  readonly journal: Journal;
  readonly calls: readonly Call[];
  readonly steps: readonly TakenStep[];
  /** The cluster and the number of open watches, each time that the run was quiet. */
  readonly snapshots: readonly Snapshot[];
  readonly watches: readonly number[];
  /** The requests that still fail at the end, unless the timeline has the server refuse some. */
  readonly failing: ReadonlyMap<string, number>;
  readonly longestPause: number;
  readonly programs: ReadonlyMap<
    string,
    { readonly watched: readonly GroupKind[]; readonly acceptsStaleLists: boolean }
  >;
}

const LAPS = 3;

/** One pass through the timeline. */
class Run {
  private readonly performer: Performer;
  private readonly steps: TakenStep[] = [];
  private readonly snapshots: Snapshot[] = [];
  private readonly watches: number[] = [];
  /** The steps that wait behind a `waitFor`, which is the first of each list. */
  private readonly parked = new Map<number, Turn[]>();
  /** A later step has gone past a `waitFor`, which need not happen in other runs. */
  private mayBeReordered = false;
  private isComparable = false;
  /** The first differences from the run without faults that a step has followed. */
  private earlier: Observed[] = [];

  constructor(
    private readonly setting: Setting,
    private readonly plan: RunPlan,
    private readonly stage: Stage,
  ) {
    this.performer = new Performer(stage);
  }

  async record(): Promise<RunRecord> {
    const { stage, steps, snapshots, watches } = this;
    const { injector, judge, journal } = stage;
    let trouble: Trouble | undefined;
    try {
      await this.play();
    } catch (error) {
      if (!(error instanceof Trouble)) throw error;
      trouble = error;
    }
    const settles = this.setting.properties.named('settles');
    if (settles && injector.calls.some(({ isWrite }) => isWrite)) judge.judged.add(settles);
    const found = [...judge.immediate(), ...(trouble ? [] : this.lasting()), ...this.earlier];
    if (settles && trouble?.restless) {
      const { restless: subject, message } = trouble;
      found.push({
        property: settles,
        subject,
        detail: `${displayKey(subject)} is changed again and again. ${message}.`,
      });
      trouble = undefined;
    }
    const violations = found.map((violation) => this.withPlainName(violation));
    const programs = new Map(
      stage.programs.map(({ spec, gateway }) => [
        spec.name,
        { watched: [...(gateway?.watched ?? [])], acceptsStaleLists: gateway?.acceptsStaleLists === true },
      ]),
    );
    const { struck, calls } = injector;
    return {
      faults: this.plan.faults,
      struck,
      violations,
      judged: judge.judged,
      expectations: this.performer.expectations,
      trouble,
      journal,
      calls,
      steps,
      snapshots,
      watches,
      failing: stage.cluster.rejections.size > 0 ? new Map() : stage.quiet.failing,
      longestPause: stage.quiet.longestPause,
      programs,
    };
  }

  private async play(): Promise<void> {
    const { stage, setting } = this;
    const { setUp: opening, turns, lap } = agendaOf(setting.scenario.timeline);
    stage.cluster.storage.revision = this.plan.firstRevision ?? 1;
    setUp(stage.cluster, setting.scenario);
    for (const { spec } of stage.programs) stage.start(spec.name);
    for (const turn of opening) this.performer.perform(turn);
    await this.settle();
    for (const turn of turns) {
      const waiting = this.parked.get(turn.chain);
      if (waiting) waiting.push(turn);
      else await this.take(turn);
      this.mayBeReordered ||= this.parked.size > 0 && turns.at(-1)?.chain !== turn.chain;
      await this.resume();
    }
    stage.injector.makeAllDue();
    await this.endFaults();
    await this.awaitParked();
    const looksWrong = (): boolean => this.plan.isPatient || this.lasting().length > 0;
    const quiet = this.plan.usual?.lastQuiet ?? setting.quiet;
    if (lap.length === 0) await this.wait({ quiet, looksWrong, patience: PATIENCE * setting.quiet });
    else await this.repeat(lap);
    this.snapshots.push(stage.snapshot());
  }

  /** With steps that never end, there is no last quiet. Their laps take its place, and last at least as long. */
  private async repeat(lap: readonly Turn[]): Promise<void> {
    const { quiet } = this.stage;
    const began = quiet.clock;
    for (let laps = 0; ; laps++) {
      const hasLasted = (times: number) => laps >= times * LAPS && quiet.clock - began >= times * this.setting.quiet;
      if (hasLasted(1) && (hasLasted(PATIENCE) || this.lasting().length === 0)) return;
      for (const turn of lap) await this.take(turn);
    }
  }

  private async take(turn: Turn): Promise<void> {
    const { stage } = this;
    const { action, every } = turn.step;
    if ('expectation' in action) {
      const isUnmet = (): boolean => this.performer.shortfall(action.expectation) !== undefined;
      // `expect` describes the run without faults.
      if (action.type === 'expect' && this.plan.faults.length > 0) return;
      if (isUnmet() && action.type === 'waitFor') {
        stage.injector.makeAllDue();
        await this.endFaults();
      }
      if (isUnmet()) await this.wait({ looksWrong: isUnmet });
      if (isUnmet() && action.type === 'waitFor') this.parked.set(turn.chain, [turn]);
      else this.performer.record(turn, this.performer.shortfall(action.expectation));
      return;
    }
    await this.compareBefore(turn);
    stage.changes = [];
    stage.injector.atStep(turn.number, () => this.performer.perform(turn));
    stage.quiet.stir();
    // A step that repeats sooner than the quiet time is over does so here too.
    await this.settle(turn.isEnd ? undefined : every);
    this.steps.push({
      number: turn.number,
      kinds: new Set(stage.changes.map(({ object }) => parseKey(object).groupKind)),
    });
  }

  /** Takes the steps behind each `waitFor` that is met by now. */
  private async resume(): Promise<void> {
    for (const [chain, turns] of this.parked) {
      if (!this.isMet(turns[0])) continue;
      this.parked.delete(chain);
      for (const turn of turns) {
        const waiting = this.parked.get(chain);
        if (waiting) waiting.push(turn);
        else await this.take(turn);
      }
      return this.resume();
    }
  }

  /** Once no other step is left, a `waitFor` gets as long as a program gets to go quiet. */
  private async awaitParked(): Promise<void> {
    const isStuck = (): boolean => ![...this.parked.values()].some(([turn]) => this.isMet(turn));
    while (this.parked.size > 0) {
      await this.wait({ looksWrong: isStuck, patience: limitOf(this.setting.quiet) });
      if (isStuck()) break;
      await this.resume();
    }
    const failure = `the wait did not end in ${formatDuration(limitOf(this.setting.quiet))} of quiet, so the steps that follow it never ran`;
    for (const [turn] of this.parked.values()) if (turn) this.performer.record(turn, failure);
  }

  private isMet(turn: Turn | undefined): boolean {
    const action = turn?.step.action;
    return !action || !('expectation' in action) || !this.performer.shortfall(action.expectation);
  }

  private wait(wait: Partial<Wait>): Promise<void> {
    return untilQuiet(this.stage, { quiet: this.setting.quiet, ...wait }, this.setting.quiet);
  }

  private async endFaults(): Promise<void> {
    while (this.stage.injector.isDue) {
      this.stage.injector.advance();
      await this.wait({});
    }
  }

  /** Waits for the programs' answer to a step. Where no fault has a part in it, the usual answer ends the wait early. */
  private async settle(every = Number.POSITIVE_INFINITY): Promise<void> {
    const { stage, plan, snapshots } = this;
    const { injector, holds } = stage;
    const [place, repeats] = [snapshots.length, Number.isFinite(every)];
    const isUsual = (): boolean => plan.usual?.norm.differences(stage.snapshot(), place).length === 0;
    const wait = {
      quiet: Math.min(this.setting.quiet, every),
      isAsExpected: () =>
        !repeats && !injector.isDisturbed && holds.watches.size >= (plan.usual?.watches[place] ?? 0) && isUsual(),
      looksWrong: () => !repeats && !injector.isLasting && (plan.usual ? !isUsual() : plan.isPatient === true),
    };
    await this.wait(wait);
    while (injector.isDue) {
      injector.advance();
      await this.wait(wait);
    }
    snapshots.push(stage.snapshot());
    this.isComparable = !repeats && !this.mayBeReordered;
    this.watches.push(holds.watches.size);
  }

  /** A later step, such as a deletion, can hide what a fault did. So the cluster is compared before each step too. */
  private async compareBefore({ number }: Turn): Promise<void> {
    const { stage, snapshots } = this;
    const place = snapshots.length - 1;
    if (this.isComparable && !stage.isHeldUp && this.earlier.length === 0) {
      const looksWrong = (): boolean => this.differences(place).length > 0;
      if (looksWrong()) await this.wait({ looksWrong });
      this.earlier = this.differences(place).map((each) => ({ ...each, at: stage.journal.now, before: number }));
    }
    snapshots[place] = stage.snapshot();
  }

  private lasting(): Observed[] {
    return [...this.stage.judge.lasting(), ...this.differences()];
  }

  private differences(place?: number): Observed[] {
    const { stage, plan, setting } = this;
    const property = setting.properties.named(SAME_END_STATE);
    if (!property || !plan.usual || this.performer.hasLostStep) return [];
    stage.judge.judged.add(property);
    const differences = plan.usual.norm.differences(stage.snapshot(), place);
    return differences.map(({ object, path, text }) => ({ property, subject: object, path, detail: text }));
  }

  /** A finding must be known again in another run, where the names that are made up differ. */
  private withPlainName(violation: Observed): Observed {
    const { subject } = violation;
    const snapshot = this.stage.snapshot();
    return {
      ...violation,
      subject: this.plan.usual?.norm.pattern(subject, snapshot) ?? generatedPattern(subject, snapshot),
    };
  }
}

/** Runs the timeline once, on a new cluster and with new processes. None of them outlives it. */
export async function runOnce(setting: Setting, plan: RunPlan): Promise<RunRecord> {
  setting.signal.throwIfAborted();
  const stage = new Stage(setting, plan.faults, await takePorts(setting.programs));
  try {
    return await new Run(setting, plan, stage).record();
  } finally {
    await stage.close();
  }
}
