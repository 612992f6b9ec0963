import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { RunMode } from '../analysis/options.js';
import { isInFile, reportOf, withFile } from '../report/merge.js';
import type { Finding } from '../report/report.js';
import { styleFor } from '../report/terminal.js';
import { TextStream } from '../report/text-stream.js';
import type { Pool } from '../runner/pool.js';
import { type RunContext, runJobs } from '../runner/run.js';
import { readPath } from '../runner/run-paths.js';
import { isModule, type Job, type Outcome, type Subject, scenarioSubject } from '../runner/run-subject.js';
import { InputError } from '../scenario/input-error.js';
import { checkOutputs, type Inputs, statOf } from './check-outputs.js';
import { exitStatus } from './exit-status.js';
import { observe } from './observe.js';
import type { RunOptions } from './options.js';
import { deliver, tell, writeScenario } from './output.js';
import { ProgressLine } from './progress-line.js';

/** Does what `check`, `replay` and `fuzz` ask, and gives the exit status. */
export async function runPaths(
  paths: readonly string[],
  mode: RunMode,
  options: RunOptions,
  pool: Pool,
): Promise<number> {
  const all = await jobsFor(paths, mode, options, pool);
  if (options.output ?? options.save) checkOutputs([options.output, options.save], await inputsOf(all));
  const { jobs, info } = options.shard
    ? (await import('../runner/shard.js')).takeShard(all, options.shard)
    : { jobs: all, info: undefined };
  const progress = new ProgressLine();
  const print = (text: string): void => {
    progress.clear();
    process.stdout.write(text);
  };
  const streams = options.format === 'text' && options.output === undefined && options.flux !== 'all';
  const stream = streams
    ? new TextStream(print, { ...styleFor(process.stdout), quiet: options.quiet, verbose: options.verbose })
    : undefined;
  const signal = pool.interruptible ? interruption() : undefined;
  const observer = observe(jobs.length, progress, stream);
  const outcomes = await runJobs(jobs, { pool, signal, observer }).finally(() => progress.clear());
  // With `--flux all`, one job can cover several releases, and gives a result for each.
  const subjects = jobs.flatMap(({ subject, sweep }) => (sweep?.releases ?? [subject.flux]).map(() => subject));
  const files = subjects.map((subject) => filesOf(subject).find((file) => isInFile({ file, line: 1 })));
  const results = outcomes.map(({ result }, at) => withFile(result, files[at]));
  const report = { ...reportOf(results), shard: info };
  const allowInconclusive = options.allowInconclusive && !signal?.aborted;
  stream?.end(report);
  const status = stream
    ? exitStatus(report, allowInconclusive)
    : await deliver(report, { ...options, allowInconclusive });
  if (options.save !== undefined) await saveFinding(options.save, outcomes, { pool, signal }, options);
  return status;
}

async function jobsFor(paths: readonly string[], mode: RunMode, options: RunOptions, pool: Pool): Promise<Job[]> {
  const { flux, set, faults, base, maxStates, interruptions, timeout, reduce, runs, remedies } = options;
  const { allowProcesses, workers } = options;
  if (interruptions !== undefined && mode !== 'check')
    throw new InputError(`--interruptions is for check, not ${mode}`);
  const seed = options.seed ?? (mode === 'fuzz' ? Math.floor(Math.random() * 2 ** 31) : undefined);
  const subjects: Subject[] = [];
  const overrides = { flux: flux === 'all' ? undefined : flux, set, faults, base, fetch: options.fetch, timeout };
  for (const path of paths) subjects.push(...(await readPath(path, overrides, pool)));
  const limits = { maxStates, interruptions, timeout, reduce, seed, runs, remedies, allowProcesses, workers };
  const jobs = subjects.map((subject) => ({ subject, mode, limits }));
  return flux === 'all' ? jobs.flatMap((await import('../runner/run-sweep.js')).onEveryRelease) : jobs;
}

/** The path that the subject was read from, and the files that it names. */
function filesOf(subject: Subject): string[] {
  if (subject.kind === 'system') return [subject.file];
  const { file, modules = [], locations } = subject.scenario;
  return [...new Set([file ?? [], modules, [...(locations?.values() ?? [])].map((place) => place.file)].flat())];
}

async function inputsOf(jobs: readonly Job[]): Promise<Inputs> {
  const { findLayout } = await import('../gitops/find-root.js');
  const inputs = [...new Set(jobs.map(({ subject }) => subject))].map((subject) => {
    const [path = '.', ...others] = filesOf(subject);
    // A repository's files are named from its top, wherever the command runs.
    const top = statOf(path)?.isDirectory() ? findLayout(path).top : undefined;
    const files = [path, ...others.map((file) => resolve(top ?? '.', file))];
    return { files, folders: top ? [top] : files.filter(isModule).map(projectOf) };
  });
  return { files: inputs.flatMap(({ files }) => files), folders: inputs.flatMap(({ folders }) => folders) };
}

/** The folder of the nearest package.json, or else the module's own. */
function projectOf(module: string): string {
  const own = dirname(resolve(module));
  for (let folder = own; folder !== dirname(folder); folder = dirname(folder)) {
    if (existsSync(join(folder, 'package.json'))) return folder;
  }
  return own;
}

/** The first Ctrl-C ends the run with what it has found. A second ends the process as usual. */
function interruption(): AbortSignal {
  const controller = new AbortController();
  for (const name of ['SIGINT', 'SIGTERM']) process.once(name, () => controller.abort());
  return controller.signal;
}

async function saveFinding(
  file: string,
  outcomes: readonly Outcome[],
  context: RunContext,
  { timeout, allowProcesses }: RunOptions,
): Promise<void> {
  const saveable = outcomes.filter(({ reproduction }) => reproduction);
  const chosen = saveable.find(({ result }) => result.findings.some(({ known }) => !known)) ?? saveable[0];
  if (!chosen?.reproduction)
    return tell(`There is no finding that a scenario can reproduce, so ${file} is not written.`);
  const hasPrograms = 'inject' in chosen.reproduction;
  const saved = await writeScenario(file, chosen.reproduction, hasPrograms);
  if (context.signal?.aborted || isDeepStrictEqual(saved, chosen.reproduction)) return;
  // The finding may depend on a secret value that was replaced, so check that the saved file still gives it.
  if (hasPrograms) tell('Replaying it, to see whether the finding needs the secret values that were left out.');
  const job: Job = {
    subject: scenarioSubject(saved),
    mode: 'replay',
    limits: { remedies: false, timeout, allowProcesses },
  };
  const [replayed] = await runJobs([job], context).catch(() => []);
  const isFound = ({ property }: Finding): boolean => property === chosen.result.findings[0]?.property;
  if (!replayed?.result.findings.some(isFound)) {
    tell(
      `The finding depends on a secret value. To replay it, put a like value in place of its placeholder in ${file}.`,
    );
  }
}
