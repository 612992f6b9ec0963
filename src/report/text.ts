import type { ShardReport } from './merge.js';
import type { Result } from './report.js';
import { PLAIN, plural, type TextStyle } from './terminal.js';
import { answer, rangeLines, rangesOf, sweepsOf } from './text-ranges.js';
import { remedyLines } from './text-remedies.js';
import { abridgedLines, hasOnlyKnownFindings, isAbridged, verdictLines } from './text-result.js';

export function renderText(report: ShardReport, style: TextStyle = PLAIN): string {
  const sweeps = sweepsOf(report.results);
  const blocks = sweeps.flatMap((sweep) => sweepBlocks(sweep, sweeps.length, style));
  return [...blocks, summaryLines(report)]
    .filter((lines) => lines.length > 0)
    .map((lines) => `${lines.join('\n')}\n`)
    .join('\n');
}

/** Several releases are shown as ranges, then each answer that needs explaining on the first release that gives it. */
function sweepBlocks(sweep: readonly Result[], among: number, style: TextStyle): string[][] {
  const block = (result: Result): string[] => isAbridged(result, among) ? abridgedLines(result, style) : [...verdictLines(result, style), ...remedyLines(result, style)];
  if (sweep.length === 1) return sweep.map(block);
  const ranges = rangesOf(sweep);
  const examples = ranges
    .map(({ first }) => first)
    .filter((result, at, all) => all.findIndex((other) => answer(other) === answer(result)) === at);
  const troubled = examples.filter(
    ({ verdict, expectations }) => verdict !== 'holds' || expectations.failed.length > 0,
  );
  return [rangeLines(ranges, style), ...(troubled.length > 0 ? troubled : sweep.slice(-1)).map(block)];
}

/** A count of the results, where there is more than one or they are only a shard's. */
export function summaryLines({ results, shard }: ShardReport): string[] {
  const count = (label: string, test: (result: Result) => boolean): string[] => {
    const matching = results.filter(test).length;
    return matching > 0 ? [`${matching} ${label}`] : [];
  };
  const among = sweepsOf(results).length;
  const abridged = results.some((result) => isAbridged(result, among));
  const counts = [
    ...count('violated', (result) => result.verdict === 'violated' && !hasOnlyKnownFindings(result)),
    ...count('violated as known', (result) => result.verdict === 'violated' && hasOnlyKnownFindings(result)),
    ...count('inconclusive', ({ verdict }) => verdict === 'inconclusive'),
    ...count('held', ({ verdict }) => verdict === 'holds'),
    ...count('with failed expectations', ({ expectations }) => expectations.failed.length > 0),
  ];
  return [
    ...(results.length > 1 ? [`${plural(results.length, 'result')}: ${counts.join(', ')}.`] : []),
    ...(abridged ? ['Run a scenario on its own for the timeline and the remedies of a known finding.'] : []),
    ...(shard
      ? [`This is shard ${shard.index} of ${shard.count} only. "stuckcheck merge" gives the verdict on the whole.`]
      : []),
  ];
}
