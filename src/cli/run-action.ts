import type { Pool } from '../api/pool.js';
import { type RunObserver, runJobs } from '../api/run.js';
import { readPath } from '../api/run-paths.js';
import type { Job, Outcome, RunMode, Subject } from '../api/run-subject.js';
import { reportOf, type ShardReport } from '../report/merge.js';
import { styleFor } from '../report/terminal.js';
import { TextStream } from '../report/text-stream.js';
import { exitStatus } from './exit-status.js';
import { checkOutputs, deliver, tell, writeScenario } from './output.js';
import { ProgressLine } from './progress-line.js';
import type { RunOptions } from './run-command.js';

interface Run {
  readonly mode: RunMode;
  readonly options: RunOptions;
  readonly pool: Pool;
}

/** Does what `check`, `replay` and `fuzz` ask, and gives the exit status. */
export async function runPaths(paths: readonly string[], { mode, options, pool }: Run): Promise<number> {
  const all = await jobsFor(paths, { mode, options, pool });
  checkOutputs([options.output, options.save], [...paths, ...inputFiles(all)]);
  const { jobs, info } = options.shard
    ? (await import('../api/shard.js')).takeShard(all, options.shard)
    : { jobs: all, info: undefined };
  const progress = new ProgressLine();
  const print = (text: string): void => {
    progress.clear();
    process.stdout.write(text);
  };
  const streams = options.format === 'text' && options.output === undefined && options.flux !== 'all';
  const stream = streams ? new TextStream(print, { ...styleFor(process.stdout), quiet: options.quiet }) : undefined;
  const signal = pool.interruptible ? interruption() : undefined;
  const observer = observe(jobs.length, progress, stream);
  const outcomes = await runJobs(jobs, { pool, signal, observer }).finally(() => progress.clear());
  const report: ShardReport = { ...reportOf(outcomes.map(({ result }) => result)), ...(info && { shard: info }) };
  const allowInconclusive = options.allowInconclusive && !signal?.aborted;
  stream?.end(report);
  const status = stream
    ? exitStatus(report, allowInconclusive)
    : await deliver(report, { ...options, allowInconclusive });
  if (options.save !== undefined) await saveFinding(options.save, outcomes);
  return status;
}

async function jobsFor(paths: readonly string[], { mode, options, pool }: Run): Promise<Job[]> {
  const { flux, set, faults, base, maxStates, timeout, reduce, runs, remedies } = options;
  const seed = options.seed ?? (mode === 'fuzz' ? Math.floor(Math.random() * 2 ** 31) : undefined);
  const subjects: Subject[] = [];
  for (const path of paths) {
    subjects.push(
      ...(await readPath(path, { flux: flux === 'all' ? undefined : flux, set, faults, base, timeout }, pool)),
    );
  }
  const limits = { maxStates, timeout, reduce, seed, runs, remedies };
  const jobs = subjects.map((subject) => ({ subject, mode, limits }));
  return flux === 'all' ? jobs.flatMap((await import('../api/run-sweep.js')).onEveryRelease) : jobs;
}

function inputFiles(jobs: readonly Job[]): string[] {
  const scenarios = jobs.flatMap(({ subject }) => (subject.kind === 'scenario' ? [subject.scenario] : []));
  const files = scenarios.flatMap((scenario) => [
    ...[scenario.file ?? []].flat(),
    ...(scenario.modules ?? []),
    ...[...(scenario.locations?.values() ?? [])].map(({ file }) => file),
  ]);
  return [...new Set(files)];
}

/** The first Ctrl-C ends the run with what it has found. A second ends the process as usual. */
function interruption(): AbortSignal {
  const controller = new AbortController();
  for (const name of ['SIGINT', 'SIGTERM']) process.once(name, () => controller.abort());
  return controller.signal;
}

function observe(total: number, progress: ProgressLine, stream: TextStream | undefined): RunObserver {
  let finished = 0;
  return {
    progress: ({ subject }, text) =>
      progress.show(`${total > 1 ? `[${finished}/${total}] ` : ''}${subject.name}: ${text}`),
    verdict: (position, result) => stream?.verdict(position, result),
    done(position, result) {
      finished++;
      stream?.done(position, result);
    },
  };
}

async function saveFinding(file: string, outcomes: readonly Outcome[]): Promise<void> {
  const saveable = outcomes.filter(({ reproduction }) => reproduction);
  const chosen = saveable.find(({ result }) => result.findings.some(({ known }) => !known)) ?? saveable[0];
  if (chosen?.reproduction) await writeScenario(file, chosen.reproduction);
  else tell(`There is no finding that a scenario can reproduce, so ${file} is not written.`);
}
