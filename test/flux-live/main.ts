import { existsSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { Command, InvalidArgumentError } from 'commander';
import { MINUTE, parseDuration } from '../../src/engine/duration.js';
import { startCluster } from './cluster/cluster.js';
import { dumpClusters } from './cures/dump-clusters.js';
import { readDumps, writeDumps } from './cures/dumps.js';
import { tryCures } from './cures/try-cures.js';
import { Model } from './model/model.js';
import { Report } from './report.js';
import { compareRepositories } from './repositories/compare.js';
import { shrunk } from './shrink.js';
import { drawn, filesIn } from './subjects.js';
import { differs, Trials } from './trials.js';

interface Options {
  readonly flux: string;
  readonly speed: number;
  readonly longest: number;
  readonly draw?: number;
  readonly repositories?: number;
  readonly variations?: RegExp;
  readonly seed: number;
  readonly shrink: boolean;
  readonly parallel: number;
  readonly record?: string;
  readonly out: string;
  readonly keep?: boolean;
  readonly dump?: string;
  readonly cures?: string;
}

function positive(value: number | undefined): number {
  if (value === undefined || !(value > 0)) throw new InvalidArgumentError('It must be more than 0.');
  return value;
}
const number = (text: string): number => positive(Number(text));

const command: Command = new Command('npm run test:flux --')
  .description('Runs scenarios on real Flux controllers and on the model, and compares them.')
  .argument('[paths...]', 'scenario files or folders')
  .option('--flux <release>', 'the release, a folder in STUCKCHECK_FLUX_CONTROLLERS', '2.9.0')
  .option('--speed <n>', "divide the files' times by this", number, 1)
  .option(
    '--longest <duration>',
    'skip a scenario whose last step is later',
    (text) => positive(parseDuration(text)),
    10 * MINUTE,
  )
  .option('--draw <n>', 'draw this many timelines', number)
  .option('--repositories <n>', 'draw this many repositories, and compare `check` on each', number)
  .option('--variations <pattern>', 'vary the repositories only in ways whose names match', (text) => new RegExp(text))
  .option('--seed <n>', 'the seed of the draw', number, 1)
  .option('--no-shrink', 'do not shrink drawn timelines that differ')
  .option('--parallel <n>', 'how many timelines run at once', number, 120)
  .option('--record <file>', 'add what was measured to this .jsonl.gz file')
  .option(
    '--out <folder>',
    'where differing timelines are written',
    join(tmpdir(), `stuckcheck-differences-${process.pid}`),
  )
  .option('--keep', 'write the timelines that agree there too')
  .option('--dump <file>', 'dump each scenario once it is stuck, to this .json.gz file')
  .option('--cures <file>', 'diagnose the dumps in this file, and try each edit that is printed as a cure')
  .exitOverride(({ exitCode }) => process.exit(exitCode && 2))
  .parse();
const options = command.opts<Options>();

const programs = resolve(process.env.STUCKCHECK_FLUX_CONTROLLERS ?? '', options.flux);
if (!existsSync(join(programs, 'crds')))
  command.error(
    `STUCKCHECK_FLUX_CONTROLLERS must name a folder with ${options.flux}/crds; see test/flux-live/README.md`,
  );
const subjects = [
  ...filesIn(command.args, options),
  ...(options.draw ? await drawn(options.draw, options.seed, options.flux) : []),
];
if (subjects.length === 0 && !options.repositories)
  command.error('Name scenario files or folders, or use --draw or --repositories.');

// Exiting stops the servers.
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => process.exit(130));
const start = () => startCluster(programs).catch((error: Error) => command.error(error.message));
if (options.cures) process.exit((await tryCures(start, subjects, readDumps(options.cures))) ? 0 : 1);
const cluster = await start();
if (options.dump) {
  writeDumps(options.dump, await dumpClusters(cluster, subjects, options.flux));
  await cluster.api.server.stop();
  process.exit(0);
}
const model = new Model();
const report = new Report(options);
const trials = new Trials(cluster, model, options, (name, run, why) => report.progress(name, run, why));

const tried = await Promise.all(
  subjects.map(async (subject) => {
    const outcome = await trials.of(subject);
    report.add(subject.name, outcome);
    return { subject, outcome };
  }),
);
const shrinking = tried.map(async ({ subject, outcome }) => {
  const simplest = options.shrink && differs(outcome) && (await shrunk(trials, subject, outcome));
  if (simplest) console.log(`shrunk ${subject.name}: ${report.save(`${subject.name}-shrunk`, simplest)}`);
});
await Promise.all(shrinking);
if (subjects.length > 0) console.log(report.summary());
const repositoriesAgree =
  !options.repositories || (await compareRepositories(options.repositories, cluster, model, options));
await cluster.api.server.stop();
process.exit(report.isClean && repositoriesAgree ? 0 : 1);
