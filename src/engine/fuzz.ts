import type { Arbitrary } from 'fast-check';
import { Budget } from './budget.js';
import { type Checker, type Collector, simulation } from './checker.js';
import { type FastCheck, fastCheck } from './fast-check.js';
import { BOOT, follow } from './run/follow.js';
import { judgeRun } from './run/judge-run.js';
import { type Deviation, type Perturbation, perturb } from './run/perturb.js';
import { type Run, Simulation } from './run/simulation.js';
import type { Boot, Property } from './system.js';

const LONGEST_PREFIX = 400;

const deviations = (fc: FastCheck, span: number, maxLength: number, minLength = 0): Arbitrary<Deviation[]> =>
  fc.array(fc.record({ skip: fc.noBias(fc.nat(span)), choice: fc.noBias(fc.nat(23)) }), {
    minLength,
    maxLength,
    size: 'max',
  });

/** Orders, delays and up to `faults` faults, for a run of about `steps` steps, of which `fallible` can go wrong. */
export function perturbations(
  fc: FastCheck,
  steps: number,
  faults: number,
  fallible = steps / 4,
): Arbitrary<Perturbation> {
  const within = (span: number): Arbitrary<readonly Deviation[]> =>
    faults === 0
      ? fc.constant([])
      : fc.oneof({ withCrossShrink: true }, fc.constant([]), {
          weight: 4,
          arbitrary: fc.noBias(deviations(fc, Math.ceil(span), faults, 1)),
        });
  return fc.record({
    // Some strike after the last step, when all is at rest.
    faults: within(2 * steps),
    mishaps: within(fallible),
    orders: deviations(fc, Math.ceil(steps / 8), 8),
    delays: deviations(fc, 8, 3),
    ranking: fc.oneof({ withCrossShrink: true }, fc.constant(0), {
      weight: 3,
      arbitrary: fc.noBias(fc.integer({ min: 1, max: 999 })),
    }),
    lateness: fc.array(fc.noBias(fc.nat(100)), { maxLength: 3 }),
  });
}

export interface RandomRunOptions<Input> {
  readonly seed: number;
  readonly runs: number;
  /** The most optional steps to try in a run. */
  readonly faults: number;
  /** What else varies between runs, such as users' actions. It shrinks apart from the schedule. */
  readonly inputs: Arbitrary<Input>;
  bootOf(input: Input): Boot;
  onRun?(): void;
  /** Gets each shrunk failure. */
  collectorFor(input: Input): Collector;
}

export interface Fuzzed {
  readonly runs: number;
  readonly judged: ReadonlySet<Property>;
  readonly inconclusiveReasons: readonly string[];
}

/** Runs fast-check with one seed, and again after each failure, until it finds nothing new. */
export function fuzzRuns<Input>(checker: Checker, typical: Boot, options: RandomRunOptions<Input>): Fuzzed {
  return checker.exactly(() => fuzzOnce(checker, typical, options));
}

function fuzzOnce<Input>(checker: Checker, typical: Boot, options: RandomRunOptions<Input>): Fuzzed {
  const { seed, inputs } = options;
  const fc = fastCheck();
  const first = simulation(checker.fast, new Budget(checker.limits));
  const fresh = (): Simulation => new Simulation(first.defaults);
  first.impose(BOOT, typical);
  const steps = [...new Set(first.finish().instants.map((instant) => instant.steps))].flat().slice(0, LONGEST_PREFIX);
  const fallible = steps.filter(({ move }, index) => {
    const before = steps[index - 1]?.state;
    return before && first.space.attempt(before, move.offer).moves.some(({ optional }) => optional);
  });
  const isNew = (run: Run, input: Input): boolean =>
    options.collectorFor(input).isNew({ run, violations: judgeRun(run) });
  let thrown: unknown;
  const plans = perturbations(fc, steps.length, options.faults, fallible.length);
  const property = fc.property(inputs, plans, (input, plan) => {
    try {
      if (thrown !== undefined) return true;
      const simulated = fresh();
      const boot = options.bootOf(input);
      const { run, schedule } = perturb(simulated, boot, plan);
      options.onRun?.();
      if (!isNew(run, input) || (run.isLikeness && !isNew(simulated.finish(), input))) return true;
      const narrow = checker.narrowed(boot);
      return narrow !== boot && !isNew(follow(fresh(), narrow, schedule()).run, input);
    } catch (error) {
      // fast-check would take it for a counterexample.
      thrown = error;
      return true;
    }
  });
  for (let runs = 0; ; ) {
    const outcome = fc.check(property, { seed, numRuns: options.runs });
    if (thrown !== undefined) throw thrown;
    runs = Math.max(runs, outcome.numRuns);
    const { judged } = first.space;
    if (!outcome.counterexample) return { runs, judged, inconclusiveReasons: [] };
    const [input, plan] = outcome.counterexample;
    const boot = options.bootOf(input);
    const plain = checker.confirm(boot);
    const collector = options.collectorFor(input);
    const counterexample = collector.isNew(plain)
      ? plain
      : checker.confirm(boot, perturb(fresh(), boot, plan).schedule());
    if (!collector.isNew(counterexample))
      return { runs, judged, inconclusiveReasons: ['a failing run could not be confirmed'] };
    collector.add(counterexample);
  }
}
