import { extname } from 'node:path';
import { groupBy } from '../engine/collections.js';
import { InputError } from '../scenario/input-error.js';
import { cutShort, mergeResults, unstarted } from './merge-results.js';
import type { Finding, Report, Result } from './report.js';

export interface ReportFile {
  readonly file: string;
  readonly report: Report;
}

export function reportOf(results: readonly Result[]): Report {
  return { apiVersion: 'stuckcheck/v1', kind: 'Report', results };
}

/** Whether a place is in a file, and not a cluster's folder or an option such as `--set`. */
export function isInFile(location: Finding['location']): boolean {
  return extname(location?.file ?? '') !== '';
}

/** Names the input of a result that has a finding with no file of its own, since SARIF needs one for each. */
export function withFile(result: Result, file: string | undefined): Result {
  const isPlaced = [...result.findings, ...result.expectations.failed].every(({ location }) => isInFile(location));
  return isPlaced || result.file ? result : { ...result, file };
}

/** Joins the shards of each run, in whatever order they are given. Reports of whole runs are kept as they are. */
export function mergeReports(files: readonly ReportFile[]): Report {
  const runs = groupBy(files, (file) => file.report.shard?.run ?? file);
  return reportOf([...runs.values()].flatMap(mergeRun));
}

function mergeRun(files: readonly ReportFile[]): readonly Result[] {
  const whole = files[0]?.report.shard;
  if (!whole) return files.flatMap(({ report }) => report.results);
  const remaining = new Map<number, Result[]>();
  for (const { file, report } of files) {
    const index = report.shard?.index ?? 0;
    if (remaining.has(index)) throw new InputError(`shard ${index}/${whole.count} is given twice`, { file });
    const planned = whole.plan.filter(({ shards }) => shards.includes(index));
    if (planned.map(identity).join() !== report.results.map(identity).join()) {
      throw new InputError(`does not hold the results of shard ${index}/${whole.count}`, { file });
    }
    remaining.set(index, [...report.results]);
  }
  const absent = Array.from({ length: whole.count }, (_, at) => at + 1).filter((index) => !remaining.has(index));
  const idle = absent.filter((index) => !whole.plan.some(({ shards }) => shards.includes(index)));
  return whole.plan.map((unit) => {
    const parts = unit.shards.flatMap((index) => remaining.get(index)?.shift() ?? []);
    const [first = unstarted({ ...unit, seed: null }), ...others] = parts;
    const merged = mergeResults(first, ...others);
    const missing = absent.filter((index) => unit.shards.includes(index) || idle.includes(index));
    const names = missing.map((index) => `${index}/${whole.count}`).join(', ');
    return missing.length === 0 ? merged : cutShort(merged, `the report of shard ${names} is missing`);
  });
}

function identity({ name, mode, flux }: Pick<Result, 'name' | 'mode' | 'flux'>): string {
  return JSON.stringify([name, mode, flux]);
}
