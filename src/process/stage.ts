import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { groupKindOf, type KubeObject, type ObjectKey } from '../../model/kubernetes/object.js';
import { generatedName } from '../../model/kubernetes/server/generated-name.js';
import type { InjectedFault, ProcessSpec } from '../../model/world/programs.js';
import type { Scenario } from '../../model/world/scenario.js';
import { valueAt } from '../engine/json.js';
import type { Masker } from '../secrets/masker.js';
import { type ClusterFact, CONTROL_PLANE, LiveCluster } from './cluster.js';
import type { Snapshot } from './end-state.js';
import { Gateway } from './gateway.js';
import { type Guardian, removeFolder } from './guardian.js';
import { type Hold, Holds } from './holds.js';
import { Injector } from './injector.js';
import { Journal } from './journal.js';
import { Judge, type Properties } from './judge.js';
import { type Ports, returnPorts } from './launch.js';
import { Program } from './program.js';
import { Quiet } from './quiet.js';
import { isChange, isLock, LEADER_ANNOTATION, LEASE } from './substance.js';
import { send, USER } from './user-requests.js';

/** What all the runs of a scenario share. */
export interface Setting {
  readonly scenario: Scenario;
  readonly programs: readonly ProcessSpec[];
  readonly properties: Properties;
  readonly guardian: Guardian;
  readonly masker: Masker;
  /** In milliseconds. */
  readonly quiet: number;
  /** Ends every run. */
  readonly signal: AbortSignal;
}

/** The cluster and the programs of one run, wired to what watches them. */
export class Stage {
  readonly cluster = new LiveCluster((fact) => this.follow(fact));
  readonly holds = new Holds();
  readonly quiet = new Quiet();
  readonly journal: Journal;
  readonly judge: Judge;
  readonly injector: Injector;
  readonly programs: readonly Program[];
  /** The texts of `log` expectations that a program has written. */
  readonly logged = new Set<string>();
  /** The changes since the last step. */
  changes: { readonly object: ObjectKey; readonly actor: string; readonly isStatus: boolean }[] = [];
  private readonly folder: string;
  private readonly names = new Map<ObjectKey, string | undefined>();
  /** Who wrote each lock of a leader election last. */
  private readonly leaders = new Map<ObjectKey, string>();
  private readonly toStart = new Map<Program, boolean>();
  /** A mistake in a property, which must not become the answer to a program's request. */
  private mistake: unknown;

  constructor(
    private readonly setting: Setting,
    faults: readonly InjectedFault[],
    private readonly ports: Ports,
  ) {
    const { scenario, programs, properties, guardian } = setting;
    const { cluster, holds, quiet } = this;
    const journal = new Journal(programs.map(({ name }) => name));
    const texts = scenario.timeline.flatMap(({ action }) =>
      'expectation' in action && 'text' in action.expectation ? action.expectation.text : [],
    );
    const log = (name: string, line: string): void => {
      journal.log(name, line);
      for (const text of texts) if (line.includes(text)) this.logged.add(text);
    };
    const crash = (name: string, hold?: Hold): void => {
      const isUp = this.program(name).gateway || this.toStart.has(this.program(name));
      this.stop(name);
      if (hold) holds.add(hold);
      if (isUp) this.start(name);
    };
    this.journal = journal;
    this.judge = new Judge(properties, { journal: () => journal.now, programs: () => quiet.clock });
    this.injector = new Injector(faults, { cluster, holds, journal, quiet, crash });
    this.folder = mkdtempSync(join(guardian.folder, 'run-'));
    const host = {
      guardian,
      folder: this.folder,
      ports,
      file: scenario.file,
      log,
      connect: (name: string) => new Gateway(name, this),
    };
    this.programs = programs.map((spec) => new Program(spec, host));
  }

  /** The first program that should run, and has made no request yet. */
  get starting(): Program | undefined {
    return this.programs.find((program) => this.toStart.has(program) || program.gateway?.hasCalled === false);
  }

  /** Whether a step or a fault keeps a program from doing its work. */
  get isHeldUp(): boolean {
    const { injector, cluster, holds, programs } = this;
    return injector.isLasting || cluster.rejections.size > 0 || holds.isAny || programs.some(({ gateway }) => !gateway);
  }

  /** It starts when time next passes. */
  start(name: string, keepsFiles = false): void {
    if (!this.program(name).gateway) this.toStart.set(this.program(name), keepsFiles);
  }

  stop(name: string): void {
    this.toStart.delete(this.program(name));
    this.program(name).kill();
    this.holds.dropFor(name);
  }

  /** Lets a moment pass. @throws the signal's reason, or a property's mistake */
  async pass(): Promise<void> {
    this.releaseLocks();
    for (const [program, keepsFiles] of this.toStart) {
      this.injector.atStart(program.spec.name);
      await program.start(keepsFiles);
      this.toStart.delete(program);
      this.quiet.stir();
    }
    await this.quiet.pass(() => this.programs.map((program) => program.look()));
    if (this.mistake) throw this.mistake;
    this.setting.signal.throwIfAborted();
  }

  snapshot(): Snapshot {
    const ports = [...this.ports].map(([name, port]) => [`:${port}`, `:$(${name})`] as const);
    const own = new Map([[this.folder, '<folder>'], ...ports]);
    return { objects: new Map(this.cluster.objects), names: new Map(this.names), own };
  }

  async close(): Promise<void> {
    await Promise.all(this.programs.map((program) => program.close()));
    returnPorts(this.ports);
    removeFolder(this.folder);
  }

  private program(name: string): Program {
    return this.programs.find(({ spec }) => spec.name === name) as Program;
  }

  /** A killed leader's lease expires at once. Its successor would otherwise wait, and be taken for quiet. */
  private releaseLocks(): void {
    for (const [key, name] of this.leaders) {
      if (this.program(name).gateway) continue;
      const released = (lock: KubeObject | null) =>
        lock && groupKindOf(lock) === LEASE
          ? { spec: { holderIdentity: '' } }
          : { metadata: { annotations: { [LEADER_ANNOTATION]: '{}' } } };
      send(this.cluster, CONTROL_PLANE, key, (_, lock) => ({ verb: 'mergePatch', body: released(lock) }));
      this.leaders.delete(key);
    }
  }

  private follow(fact: ClusterFact): void {
    this.journal.fact(fact);
    if (fact.kind === 'write') {
      const { object, actor, before, after, subresource } = fact;
      if (after?.kind === 'Secret') this.setting.masker.collect(after);
      if (after && isLock(after) && this.programs.some(({ spec }) => spec.name === actor)) {
        if (this.leaders.get(object) !== actor) this.quiet.stir();
        this.leaders.set(object, actor);
      }
      if (isChange(before, after)) {
        if (actor !== USER.name && actor !== CONTROL_PLANE.name) this.quiet.wake();
        this.quiet.stir();
        this.changes.push({ object, actor, isStatus: subresource === 'status' });
        if (after) this.names.set(object, madeUpFrom(after));
      }
    }
    try {
      if (!this.mistake) this.judge.onFact(fact);
    } catch (error) {
      this.mistake = error;
    }
  }
}

/** The server adds five characters to a `generateName`. The Pods of a workload are named in the same way. */
function madeUpFrom({ kind, metadata }: KubeObject): string | undefined {
  const owner = kind === 'Pod' ? metadata.ownerReferences?.[0] : undefined;
  const given = valueAt(metadata, 'generateName') ?? (owner && `${owner.name}-`);
  const prefix = metadata.name.slice(0, -5);
  return typeof given === 'string' && generatedName(given, 0).slice(0, -5) === prefix ? prefix : undefined;
}
