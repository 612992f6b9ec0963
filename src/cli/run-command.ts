import { availableParallelism } from 'node:os';
import type { Command } from 'commander';
import type { RunMode } from '../analysis/options.js';
import { isModule } from '../runner/run-subject.js';
import type { RunOptions } from './options.js';
import { countOrAll, durationArgument, repeated, share, wholeNumber, withReportOptions } from './options.js';

/** Each worker may fill a heap of its own, so more cores than this are used only on request. */
const MOST_DEFAULT_WORKERS = 8;

const SUMMARIES: Readonly<Record<RunMode, string>> = {
  check: 'try every order of events: can it get stuck at all?',
  replay: 'run once, in the default or a saved order: does it happen as told?',
  fuzz: 'try random orders, faults and user actions: what could go wrong?',
};

const PATHS = "a scenario, a folder of them, a .ts or .js module, or a cluster's folder in a GitOps repository";

export function addRunCommand(program: Command, mode: RunMode): void {
  const command = program
    .command(mode)
    .description(SUMMARIES[mode])
    .argument(
      mode === 'check' ? '[path...]' : '<path...>',
      `${PATHS}${mode === 'check' ? ' (default: every cluster in this repository)' : ''}`,
    )
    .option('--flux <version>', 'run on this release of Flux, or on "all"')
    .option('--set <key.path=value>', 'change the scenario, as in timeline.1.every=20m; repeatable', repeated)
    .option('--faults <n>', "allow this many faults of any kind, in place of the scenario's", wholeNumber(0, 1000))
    .option('--base <git-ref>', "start a cluster's folder from this commit, then commit the working tree")
    .option('--fetch', "bring a cluster's remote bases, other repositories and charts from the network")
    .option('--allow-processes', 'let a YAML scenario start the programs that it names')
    .option('--interruptions <n|all>', 'search this deep (default: as deep as a fixed budget allows)', countOrAll)
    .option('--max-states <n>', 'stop as inconclusive after this many states', wholeNumber(1))
    .option('--timeout <duration>', 'stop each scenario as inconclusive after this long', durationArgument)
    .option('--no-reduce', 'search without reductions')
    .option('--seed <n>', 'the seed of the random runs', wholeNumber(-Number.MAX_SAFE_INTEGER))
    .option('--runs <n>', 'how many random runs to make', wholeNumber(1))
    .option('--shard <i/n>', 'do one of N shares of the work, for "merge" to join', share)
    .option(
      '--workers <n>',
      'worker threads (default: one a core; 0: none), or runs of real programs at once',
      wholeNumber(0, 256),
    )
    .option('--no-remedies', 'do not look for what gets it unstuck')
    .option('--save <file>', 'write the first finding as a scenario that "replay" reproduces');
  withReportOptions(command).action(async (given: string[], options: RunOptions) => {
    const { openPool } = await import('../runner/pool.js');
    const workers = options.workers ?? Math.min(availableParallelism(), MOST_DEFAULT_WORKERS);
    const pool = openPool(workers, given.length === 0 || !given.every(isModule));
    const paths = given.length > 0 ? given : (await import('../gitops/find-clusters.js')).findClusters();
    const { runPaths } = await import('./run-action.js');
    process.exitCode = await runPaths(paths, mode, options, pool);
  });
}
