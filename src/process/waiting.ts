// When a run goes on: once the programs are quiet, and later if the cluster looks wrong.
import { displayKey, type ObjectKey } from '../../model/kubernetes/object.js';
import { groupBy } from '../engine/collections.js';
import { formatDuration, SECOND } from '../engine/duration.js';
import type { Program } from './program.js';
import type { Stage } from './stage.js';

export const DEFAULT_QUIET = 2 * SECOND;
/** What looks wrong gets this many quiet times to come right, since a retry may be on its way. */
export const PATIENCE = 3;
const MOST_CHANGES = 5000;
/** Under a fault that lasts until quiet, a program may write without end. */
const MOST_CHANGES_UNDER_FAULT = 50;
/** An object that changes this often in one wait, and does so to the last, never settles. */
const RESTLESS = 10;
/** How much longer than its own time a wait may take on a busy machine. */
const SLOWEST = 20;

/** How long the programs get to start, or to go quiet. */
export const limitOf = (quiet: number): number => 15 * quiet;
const START_LIMIT = 30 * SECOND;

/** A run that can't be judged. */
export class Trouble extends Error {
  readonly output: readonly string[];

  constructor(
    message: string,
    program?: Program,
    /** The object that the program changes without end. */
    readonly restless?: ObjectKey,
  ) {
    super(message);
    this.output = [...(program?.lastLines ?? [])];
  }
}

export interface Wait {
  readonly quiet: number;
  /** Lets the wait end after a tenth of the quiet time. */
  isAsExpected?(): boolean;
  looksWrong?(): boolean;
  /** How long what looks wrong may take to come right. */
  readonly patience?: number;
}

function neverQuiet({ changes, programs }: Stage, time: string): Trouble {
  const own = changes.filter(({ actor }) => programs.some(({ spec }) => spec.name === actor));
  const last = own.at(-1);
  const program =
    programs.find(({ spec }) => spec.name === last?.actor) ??
    programs.find((each) => each.look().isBusy) ??
    programs[0];
  const recent = groupBy(
    own.slice(-5 * RESTLESS).filter(({ isStatus }) => !isStatus),
    ({ object }) => object,
  );
  const [restless] = [...recent].find(([, all]) => all.length >= RESTLESS) ?? [];
  const what =
    last && own.length >= RESTLESS
      ? `made ${own.length} changes, the last to ${displayKey(last.object)}`
      : 'kept computing, or making new requests';
  return new Trouble(`${program?.spec.name} did not go quiet: in ${time} it ${what}`, program, restless);
}

/** Waits until the programs are quiet. @throws Trouble */
export async function untilQuiet(stage: Stage, wait: Wait, usualQuiet = wait.quiet): Promise<void> {
  const { quiet, injector } = stage;
  const patience = wait.patience ?? PATIENCE * wait.quiet;
  const limit = Math.max(limitOf(usualQuiet), START_LIMIT) + patience;
  const [began, beganOnWall, changesBefore] = [quiet.clock, performance.now(), stage.changes.length];
  /** By the programs' clock. It is set once, or a request that fails for ever would put the end off for ever. */
  let retried: number | undefined;
  let hasCompared = false;
  for (;;) {
    await stage.pass();
    const ended = stage.programs.find(({ exit }) => exit);
    await ended?.hasSpoken;
    if (ended) throw new Trouble(`${ended.spec.name} ${ended.exit}`, ended);
    const [waited, changes, { starting }] = [quiet.clock - began, stage.changes.length - changesBefore, stage];
    const isOver = waited > limit || performance.now() - beganOnWall > SLOWEST * limit || changes > MOST_CHANGES;
    const time = (): string => formatDuration(Math.round((performance.now() - beganOnWall) / SECOND) * SECOND);
    if (starting && isOver)
      throw new Trouble(`${starting.spec.name} made no request to the server in KUBECONFIG in ${time()}`, starting);
    if (starting) continue;
    if (injector.isLasting && (isOver || changes > MOST_CHANGES_UNDER_FAULT)) return;
    if (quiet.length < wait.quiet / 10) hasCompared = false;
    else if (!hasCompared) {
      hasCompared = true;
      if (wait.isAsExpected?.()) return;
    }
    if (quiet.length < wait.quiet) {
      if (isOver) throw neverQuiet(stage, time());
      continue;
    }
    if (injector.isDue || !wait.looksWrong?.()) return;
    retried ??= quiet.clock + quiet.untilRetry;
    if (isOver || (quiet.length >= patience && quiet.clock >= retried)) return;
  }
}
