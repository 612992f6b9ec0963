import type { Report, Result } from './report.js';
import { PLAIN, plural, type TextStyle } from './terminal.js';
import { ResultPrinter } from './text-printer.js';
import { rangeLines, type Sweep, sweepsOf } from './text-ranges.js';
import { hasOnlyKnownFindings, quietLine } from './text-result.js';

export function renderText(report: Report, style: TextStyle = PLAIN): string {
  const told = new Set<string>();
  const blocks = [
    ...sweepsOf(report.results).flatMap((sweep) => sweepBlocks(sweep, style, told)),
    summaryLines(report),
  ];
  return blocks
    .filter((lines) => lines.length > 0)
    .map((lines, at, all) => `${[...gap(all[at - 1], lines), ...lines].join('\n')}\n`)
    .join('');
}

/** An empty line goes between two blocks, unless both are single lines. */
export function gap(before: readonly string[] | undefined, after: readonly string[]): string[] {
  return before && before.length + after.length > 2 ? [''] : [];
}

/** For several releases: a table of ranges, then each distinct failure in full, on the first release that has it. */
function sweepBlocks({ results, ranges, examples }: Sweep, style: TextStyle, told: Set<string>): string[][] {
  const block = (result: Result): string[] => {
    const line = quietLine(result, style);
    return line ? [line] : new ResultPrinter(style, told).whole(result);
  };
  return [...(results.length > 1 ? [rangeLines(ranges, style)] : []), ...examples.map(block)];
}

/** A count of the results, where there is more than one or they are only a shard's. */
export function summaryLines({ results, shard }: Report): string[] {
  const count = (label: string, test: (result: Result) => boolean): string[] => {
    const matching = results.filter(test).length;
    return matching > 0 ? [`${matching} ${label}`] : [];
  };
  const counts = [
    ...count('violated', (result) => result.verdict === 'violated' && !hasOnlyKnownFindings(result)),
    ...count('violated as known', (result) => result.verdict === 'violated' && hasOnlyKnownFindings(result)),
    ...count('inconclusive', ({ verdict }) => verdict === 'inconclusive'),
    ...count('held', ({ verdict }) => verdict === 'holds'),
    ...count('with failed expectations', ({ expectations }) => expectations.failed.length > 0),
  ];
  return [
    ...(results.length > 1 ? [`${plural(results.length, 'result')}: ${counts.join(', ')}.`] : []),
    ...(shard
      ? [`This is shard ${shard.index} of ${shard.count} only. "stuckcheck merge" gives the verdict on the whole.`]
      : []),
  ];
}
