import { isEndless, LimitReached } from '../errors.js';
import type { Schedule } from '../schedule.js';
import type { Boot } from '../system.js';
import type { Violation } from '../violation.js';
import { type Followed, follow } from './follow.js';
import { judgeRun } from './judge-run.js';
import type { Simulation } from './simulation.js';

/** A run, and what it violates. */
export interface Counterexample extends Followed {
  readonly boot: Boot;
  readonly schedule?: Schedule;
  readonly violations: readonly Violation[];
  /** The limit at which the run was given up. Whoever takes such a run must throw this afterwards. */
  readonly cutBy?: LimitReached;
}

/** A run that never repeats, but broke a property on its way. It is a limit to all who don't ask for it. */
class EndlessRun extends LimitReached {
  constructor(
    { limit, message }: LimitReached,
    readonly shown: Counterexample,
  ) {
    super(limit, message);
  }
}

export function counterexample(simulated: Simulation, boot: Boot, schedule?: Schedule): Counterexample {
  try {
    const followed = follow(simulated, boot, schedule);
    return { ...followed, boot, schedule, violations: judgeRun(followed.run) };
  } catch (error) {
    if (!isEndless(error)) throw error;
    const { space, instants, settled: last } = simulated;
    const run = { space, instants, loopFrom: instants.length, period: 0, last };
    const violations = judgeRun(run, true);
    if (violations.length === 0) throw error;
    throw new EndlessRun(error, { run, strayed: false, boot, schedule, violations, cutBy: error });
  }
}

/** Also gives a run that was cut, if it shows a violation. */
export function asFarAsItGoes(make: () => Counterexample): Counterexample {
  try {
    return make();
  } catch (error) {
    if (error instanceof EndlessRun) return error.shown;
    throw error;
  }
}
