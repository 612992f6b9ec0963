import { objectAddress } from '../../model/kubernetes/cluster/stored-object.js';
import { displayKey, type GroupKind, parseKey } from '../../model/kubernetes/object.js';
import type { Action, Expectation } from '../../model/world/action.js';
import { describeAction } from '../../model/world/describe-action.js';
import { shortfall } from '../../model/world/expectation.js';
import { type InjectedFault, SAME_END_STATE } from '../../model/world/programs.js';
import { formatDuration } from '../engine/duration.js';
import type { Property } from '../engine/system.js';
import type { FailedExpectation } from '../report/report.js';
import { agendaOf, type Turn } from './agenda.js';
import type { Norm, Snapshot } from './end-state.js';
import type { Hold } from './holds.js';
import { setUp } from './initial-cluster.js';
import type { Call } from './injector.js';
import type { Journal } from './journal.js';
import type { Observed } from './judge.js';
import { takePorts } from './launch.js';
import { type Setting, Stage } from './stage.js';
import { requestAsUser } from './user-requests.js';
import { limitOf, PATIENCE, Trouble, untilQuiet, type Wait } from './waiting.js';

export interface RunPlan {
  readonly faults: readonly InjectedFault[];
  /** What runs without faults are like. */
  readonly usual?: { readonly norm: Norm; readonly watches: readonly number[] };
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
  readonly programs: ReadonlyMap<
    string,
    { readonly watched: readonly GroupKind[]; readonly acceptsStaleLists: boolean }
  >;
}

const LAPS = 3;

/** One pass through the timeline. */
class Run {
  private readonly expectations = new Map<number, FailedExpectation | undefined>();
  private readonly steps: TakenStep[] = [];
  private readonly snapshots: Snapshot[] = [];
  private readonly watches: number[] = [];
  private readonly stalls = new Map<number, Hold>();
  /** The steps that wait behind a `waitFor`, which is the first of each list. */
  private readonly parked = new Map<number, Turn[]>();
  private reconciles = 0;

  constructor(
    private readonly setting: Setting,
    private readonly plan: RunPlan,
    private readonly stage: Stage,
  ) {}

  async record(): Promise<RunRecord> {
    const { stage, expectations, steps, snapshots, watches } = this;
    const { injector, judge, journal } = stage;
    let trouble: Trouble | undefined;
    try {
      await this.play();
    } catch (error) {
      if (!(error instanceof Trouble)) throw error;
      trouble = error;
    }
    const settles = this.setting.properties.named('settles');
    const subject = trouble?.restless;
    const restless =
      settles && subject
        ? [
            {
              property: settles,
              subject,
              detail: `${displayKey(subject)} is changed again and again: ${trouble?.message}.`,
            },
          ]
        : [];
    if (settles && !trouble && injector.calls.some(({ isWrite }) => isWrite)) judge.judged.add(settles);
    const violations = [...judge.immediate(), ...(trouble ? restless : this.lasting())];
    const programs = new Map(
      stage.programs.map(({ spec, gateway }) => [
        spec.name,
        { watched: [...(gateway?.watched ?? [])], acceptsStaleLists: gateway?.acceptsStaleLists === true },
      ]),
    );
    const { struck, calls } = injector;
    if (restless.length > 0) trouble = undefined;
    return {
      faults: this.plan.faults,
      struck,
      violations,
      judged: judge.judged,
      expectations,
      trouble,
      journal,
      calls,
      steps,
      snapshots,
      watches,
      programs,
    };
  }

  private async play(): Promise<void> {
    const { stage, setting } = this;
    const { setUp: opening, turns, lap } = agendaOf(setting.scenario.timeline);
    stage.cluster.storage.revision = this.plan.firstRevision ?? 1;
    setUp(stage.cluster, setting.scenario);
    for (const { spec } of stage.programs) stage.start(spec.name);
    for (const turn of opening) this.perform(turn);
    await this.settle();
    for (const turn of turns) {
      const waiting = this.parked.get(turn.chain);
      if (waiting) waiting.push(turn);
      else await this.take(turn);
      await this.resume();
    }
    stage.injector.makeAllDue();
    await this.endFaults();
    await this.awaitParked();
    if (lap.length === 0) await this.wait({ looksWrong: () => this.plan.isPatient || this.lasting().length > 0 });
    else
      for (let laps = 0; laps < LAPS || (laps < PATIENCE * LAPS && this.lasting().length > 0); laps++)
        for (const turn of lap) await this.take(turn);
    this.snapshots.push(stage.snapshot());
  }

  private async take(turn: Turn): Promise<void> {
    const { stage } = this;
    const { action, every } = turn.step;
    if ('expectation' in action) {
      const isUnmet = (): boolean => this.shortfall(action.expectation) !== undefined;
      // `expect` describes the run without faults.
      if (action.type === 'expect' && this.plan.faults.length > 0) return;
      if (isUnmet() && action.type === 'waitFor') {
        stage.injector.makeAllDue();
        await this.endFaults();
      }
      if (isUnmet()) await this.wait({ looksWrong: isUnmet });
      if (isUnmet() && action.type === 'waitFor') this.parked.set(turn.chain, [turn]);
      else this.expect(turn, this.shortfall(action.expectation));
      return;
    }
    stage.changes = [];
    stage.injector.atStep(turn.number, () => (turn.isEnd ? this.end(turn.number, action) : this.perform(turn)));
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
    for (const [turn] of this.parked.values())
      if (turn)
        this.expect(
          turn,
          `the wait did not end in ${formatDuration(limitOf(this.setting.quiet))} of quiet, so the steps that follow it never ran`,
        );
  }

  private isMet(turn: Turn | undefined): boolean {
    const action = turn?.step.action;
    return !action || !('expectation' in action) || !this.shortfall(action.expectation);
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
    const place = snapshots.length;
    const isUsual = (): boolean => plan.usual?.norm.differences(stage.snapshot(), place).length === 0;
    const wait = {
      quiet: Math.min(this.setting.quiet, every),
      isAsExpected: () => !injector.isDisturbed && holds.watches.size >= (plan.usual?.watches[place] ?? 0) && isUsual(),
      looksWrong: () =>
        !Number.isFinite(every) && !injector.isLasting && (plan.usual ? !isUsual() : plan.isPatient === true),
    };
    await this.wait(wait);
    while (injector.isDue) {
      injector.advance();
      await this.wait(wait);
    }
    snapshots.push(stage.snapshot());
    this.watches.push(holds.watches.size);
  }

  private lasting(): Observed[] {
    const { stage, plan, setting } = this;
    const property = setting.properties.named(SAME_END_STATE);
    const violations = stage.judge.lasting();
    if (!property || !plan.usual) return violations;
    stage.judge.judged.add(property);
    const differences = plan.usual.norm.differences(stage.snapshot());
    return [
      ...violations,
      ...differences.map(({ object, path, text }) => ({ property, subject: object, path, detail: text })),
    ];
  }

  private shortfall(expectation: Expectation): string | undefined {
    const { cluster, logged } = this.stage;
    const shown = (at: string) => cluster.objects.get(at.slice(objectAddress('').length)) ?? null;
    const peek = <Context>(at: string) => ({ value: '', context: { shown: shown(at) } as Context });
    return shortfall(
      { peek, list: () => [], isAwake: () => 'text' in expectation && logged.has(expectation.text) },
      expectation,
    );
  }

  private expect({ number, step }: Turn, message: string | undefined): void {
    const time = formatDuration(Math.round(this.stage.journal.now / 10) * 10);
    if (!this.expectations.get(number))
      this.expectations.set(number, message === undefined ? undefined : { time, message, location: step.location });
  }

  private perform(turn: Turn): void {
    const { stage } = this;
    const { action, refused } = turn.step;
    const actor = action.type === 'stall' || action.type === 'reject' ? 'api-server' : 'user';
    stage.journal.tell('action', actor, describeAction(action));
    if (action.type === 'stop' || action.type === 'restart') stage.stop(action.controller);
    if (action.type === 'restart' && !action.down) stage.start(action.controller, action.keepStorage);
    if (action.type === 'reject') stage.cluster.rejections.add(action.rule);
    if (action.type === 'stall') {
      const { controller: process, kind } = action;
      this.stalls.set(
        turn.number,
        stage.holds.add({ process, kind, revision: process ? undefined : stage.cluster.storage.revision }),
      );
    }
    for (const refusal of requestAsUser(stage.cluster, action, ++this.reconciles)) {
      if (refused === undefined && refusal) this.expect(turn, `the server refused the step: ${refusal}`);
      else if (refused !== undefined)
        this.expect(
          turn,
          refusal?.includes(refused)
            ? undefined
            : refusal
              ? `the step was refused with: ${refusal}`
              : 'the step was not refused',
        );
    }
  }

  private end(number: number, action: Action): void {
    const { stage } = this;
    const stall = this.stalls.get(number);
    if (action.type === 'stop' || action.type === 'restart') {
      stage.journal.tell('action', action.controller, 'starts again');
      stage.start(action.controller, action.keepStorage);
    } else stage.journal.tell('action', 'api-server', `the ${action.type} ends`);
    if (action.type === 'reject') stage.cluster.rejections.delete(action.rule);
    if (stall) stage.holds.lift(stall);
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
