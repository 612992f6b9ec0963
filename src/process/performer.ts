import { objectAddress } from '../../model/kubernetes/cluster/stored-object.js';
import type { ObjectKey } from '../../model/kubernetes/object.js';
import type { Expectation } from '../../model/world/action.js';
import { describeAction } from '../../model/world/describe-action.js';
import { shortfall } from '../../model/world/expectation.js';
import type { FailedExpectation } from '../report/report.js';
import type { Turn } from './agenda.js';
import type { Hold } from './holds.js';
import { timeText } from './journal.js';
import type { Stage } from './stage.js';
import { requestAsUser } from './user-requests.js';

/** Carries out the timeline's steps in one run, and keeps how their expectations fare. */
export class Performer {
  /** By the step's number. Undefined for one that is met. */
  readonly expectations = new Map<number, FailedExpectation | undefined>();
  /** A step came while a fault still held the program up, and was refused. The run then has another timeline than the rest. */
  hasLostStep = false;
  private readonly stalls = new Map<number, Hold>();
  private readonly reconciles = new Map<ObjectKey, number>();

  constructor(private readonly stage: Stage) {}

  perform(turn: Turn): void {
    if (turn.isEnd) this.end(turn);
    else this.begin(turn);
  }

  shortfall(expectation: Expectation): string | undefined {
    const { cluster, logged } = this.stage;
    const shown = (at: string) => cluster.objects.get(at.slice(objectAddress('').length)) ?? null;
    const peek = <Context>(at: string) => ({ value: '', context: { shown: shown(at) } as Context });
    const isAwake = (): boolean => 'text' in expectation && logged.has(expectation.text);
    return shortfall({ peek, isAwake, list: () => [] }, expectation);
  }

  /** A step that repeats keeps its first failure. */
  record({ number, step: { location } }: Turn, message: string | undefined): void {
    const failure = message === undefined ? undefined : { time: timeText(this.stage.journal.now), message, location };
    if (!this.expectations.get(number)) this.expectations.set(number, failure);
  }

  private begin(turn: Turn): void {
    const { stage, reconciles } = this;
    const { action } = turn.step;
    const actor = action.type === 'stall' || action.type === 'reject' ? 'api-server' : 'user';
    stage.journal.tell('action', actor, describeAction(action));
    if (action.type === 'stop' || action.type === 'restart') stage.stop(action.controller);
    if (action.type === 'restart' && !action.down) stage.start(action.controller, action.keepStorage);
    if (action.type === 'reject') stage.cluster.rejections.add(action.rule);
    if (action.type === 'stall') {
      const { controller: process, kind } = action;
      const revision = process ? undefined : stage.cluster.storage.revision;
      this.stalls.set(turn.number, stage.holds.add({ process, kind, revision }));
    }
    const count = action.type === 'reconcile' ? (reconciles.get(action.object) ?? 0) + 1 : 0;
    if (action.type === 'reconcile') reconciles.set(action.object, count);
    for (const refusal of requestAsUser(stage.cluster, action, count)) this.judgeAnswer(turn, refusal);
  }

  private judgeAnswer(turn: Turn, refusal: string | undefined): void {
    const { refused } = turn.step;
    if (refused === undefined && !refusal) return;
    const isAsTold = refused !== undefined && refusal?.includes(refused);
    const lead = refused === undefined ? 'the server refused the step' : 'the step was refused with';
    this.hasLostStep ||= !isAsTold && this.stage.injector.isLasting;
    this.record(turn, isAsTold ? undefined : refusal ? `${lead}: ${refusal}` : 'the step was not refused');
  }

  private end({ number, step: { action } }: Turn): void {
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
