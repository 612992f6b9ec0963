import { type ObjectKey, parseKey } from '../../model/kubernetes/object.js';
import { TIMEOUT } from '../../model/kubernetes/server/api-server.js';
import { type StatusError, serverError } from '../../model/kubernetes/status.js';
import type { WriteResult } from '../../model/kubernetes/write-request.js';
import type { InjectedFault } from '../../model/world/programs.js';
import type { LiveCluster, PendingWrite } from './cluster.js';
import type { Hold, Holds } from './holds.js';
import { type Journal, requestName } from './journal.js';
import type { Quiet } from './quiet.js';
import { isChange } from './substance.js';

/** A read, or a write that changed something. Each is a place for a fault. */
export interface Call {
  readonly process: string;
  readonly step: number;
  readonly request: string;
  readonly key: ObjectKey;
  readonly isWrite: boolean;
}

interface Surroundings {
  readonly cluster: LiveCluster;
  readonly holds: Holds;
  readonly journal: Journal;
  readonly quiet: Quiet;
  /** Kills the program now, and starts it again as soon as can be. */
  crash(process: string, hold?: Hold): void;
}

const FAILURE = serverError('etcdserver: leader changed');

/** `*` stands for the part of a name that differs from run to run. */
export function matches(pattern: string, request: string): boolean {
  const parts = pattern.split('*').map((part) => part.replace(/[^\w ]/g, '\\$&'));
  return new RegExp(`^${parts.join('[^ /]*')}$`).test(request);
}

/** Strikes one run with its faults. */
export class Injector {
  readonly calls: Call[] = [];
  readonly struck = new Set<InjectedFault>();
  /** Whether a fault has struck, ended or lasted since the last step. */
  isDisturbed = false;
  private step = 0;
  private readonly matched = new Map<InjectedFault, number>();
  private readonly startedAt = new Map<string, number>();
  private readonly reads = new Set<string>();
  /** The faults that have begun, with the steps that are left until each one's next stage. */
  private lasting: { steps: number; readonly end: () => void }[] = [];

  constructor(
    private readonly faults: readonly InjectedFault[],
    private readonly around: Surroundings,
  ) {}

  /** Whether a fault waits for the programs to go quiet. */
  get isDue(): boolean {
    return this.lasting.some(({ steps }) => steps <= 0);
  }

  get isLasting(): boolean {
    return this.lasting.length > 0;
  }

  /** Takes each fault that is due to its next stage. */
  advance(): void {
    const due = this.lasting.filter(({ steps }) => steps <= 0);
    this.lasting = this.lasting.filter(({ steps }) => steps > 0);
    for (const { end } of due) end();
    this.around.quiet.stir();
  }

  makeAllDue(): void {
    for (const fault of this.lasting) fault.steps = 0;
  }

  atStart(process: string): void {
    this.startedAt.set(process, this.step);
  }

  atStep(step: number, take: () => void): void {
    this.step = step;
    this.isDisturbed = this.isLasting;
    for (const fault of this.lasting) fault.steps--;
    const due = this.faults.filter((fault) => !fault.request && fault.step === step && !this.struck.has(fault));
    this.strike(due, take);
  }

  atRead(process: string, key: ObjectKey, request: string): StatusError | undefined {
    const { step } = this;
    const isNew = this.reads.size < this.reads.add(`${process} ${step} ${request}`).size;
    // Many programs rightly exit if they can't read as they start, so those reads are no places for faults.
    if (isNew && this.startedAt.get(process) !== step) this.calls.push({ process, step, request, key, isWrite: false });
    const due = this.dueAt(process, request, () => true);
    this.strike(due, () => {}, request);
    return due.some(({ fault }) => fault === 'fail')
      ? FAILURE
      : due.some(({ fault }) => fault === 'timeout')
        ? TIMEOUT
        : undefined;
  }

  interceptorFor(process: string): (write: PendingWrite) => WriteResult {
    return ({ key, request: { verb, subresource, dryRun }, before, preview, proceed, refuse }) => {
      if (dryRun) return proceed();
      const request = requestName(verb, key, subresource);
      const due = this.dueAt(process, request, () => isChange(before, preview()));
      const has = (name: InjectedFault['fault']): boolean => due.some(({ fault }) => fault === name);
      const result = this.strike(due, () => (has('fail') ? refuse(FAILURE) : proceed()), request);
      if (isChange(before, this.around.cluster.objects.get(key) ?? null))
        this.calls.push({ process, step: this.step, request, key, isWrite: true });
      return has('timeout') ? { ...result, code: TIMEOUT.code, body: TIMEOUT.status } : result;
    };
  }

  private dueAt(process: string, request: string, counts: () => boolean): InjectedFault[] {
    return this.faults.filter((fault) => {
      if (fault.process !== process || fault.step !== this.step || this.struck.has(fault)) return false;
      if (!fault.request || !matches(fault.request, request) || !counts()) return false;
      this.matched.set(fault, (this.matched.get(fault) ?? 0) + 1);
      return this.matched.get(fault) === (fault.nth ?? 1);
    });
  }

  /** A watch is held from before the request or step, so that it misses that. The other faults follow it. */
  private strike<Value>(due: readonly InjectedFault[], act: () => Value, request = `step ${this.step}`): Value {
    for (const fault of due) if (fault.watch) this.holdWatch(fault);
    const value = act();
    for (const fault of due) {
      this.struck.add(fault);
      this.isDisturbed = true;
      this.around.quiet.stir();
      if (fault.fault === 'fail') this.tell('api-server', `fails ${request} with 500`);
      if (fault.fault === 'timeout') this.tell('api-server', `carries out ${request}, but answers 504`);
      if (fault.fault === 'staleList') this.restartStale(fault, request);
      if (fault.fault !== 'kill') continue;
      this.around.crash(fault.process);
      this.tell(fault.process, `is killed just after ${request}, and starts again`);
    }
    return value;
  }

  private holdWatch({ fault, process, watch = '', lasts = 0 }: InjectedFault): void {
    const { holds } = this.around;
    const hold = holds.add({ process, kind: watch });
    const name = `its watch of ${parseKey(`${watch}//`).kind}`;
    this.tell(process, `${name} stalls`);
    const outcome = fault === 'skip' ? 'ends with 410, so it never sees the states in between' : 'catches up';
    const end = () => holds.lift(hold, fault === 'skip') && this.tell(process, `${name} ${outcome}`);
    this.lasting.push({ steps: lasts, end });
  }

  private restartStale({ process, lasts = 0 }: InjectedFault, request: string): void {
    const { cluster, holds, crash } = this.around;
    const hold = { process, revision: cluster.storage.revision };
    const end = (): void => {
      crash(process, hold);
      this.tell(process, `restarts, and lists from a server that has seen nothing since ${request}`);
      this.lasting.push({ steps: 0, end: () => holds.lift(hold) && this.tell('api-server', 'catches up') });
    };
    this.lasting.push({ steps: lasts, end });
  }

  private tell(actor: string, text: string): void {
    this.around.journal.tell('fault', actor, text);
  }
}
