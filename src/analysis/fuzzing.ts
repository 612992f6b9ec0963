import type { Collector } from '../engine/checker.js';
import { fastCheck } from '../engine/fast-check.js';
import { fuzzRuns, type RandomRunOptions } from '../engine/fuzz.js';
import type { Boot } from '../engine/system.js';
import type { Investigation } from './investigation.js';

const RUNS_PER_UPDATE = 25;

type Varied<Input> = Pick<RandomRunOptions<Input>, 'faults' | 'inputs' | 'bootOf' | 'collectorFor'>;

/** For runs that differ only in their orders, delays and faults. */
export function sameBoot(boot: Boot, faults: number, collector: Collector): Varied<null> {
  return { faults, inputs: fastCheck().constant(null), bootOf: () => boot, collectorFor: () => collector };
}

/** Makes this shard's share of the random runs. */
export function fuzz<Input>({ checker, results, options }: Investigation, typical: Boot, varied: Varied<Input>): void {
  const { seed, runs, shard, onProgress } = options;
  results.seed = seed;
  let made = 0;
  const fuzzed = fuzzRuns(checker, typical, {
    ...varied,
    seed: seed + shard.index,
    runs: Math.ceil(runs / shard.count),
    onRun: () => ++made % RUNS_PER_UPDATE === 0 && onProgress(`${made} runs`),
  });
  results.stats.runs = fuzzed.runs;
  results.countJudged(fuzzed.judged);
  for (const reason of fuzzed.inconclusiveReasons) results.inconclusiveReasons.add(reason);
}
