import { RELEASES } from '../../model/flux/releases.js';
import type { Result } from './report.js';
import { hang, neutralise, type TextStyle } from './terminal.js';
import { verdictWord } from './text-result.js';

/** Neighbouring releases on which a scenario gives the same answer. */
export interface Range {
  readonly first: Result;
  last: Result;
}

const POSITIONS = new Map(RELEASES.map(({ flux }, position) => [flux, position]));
const positionOf = ({ flux }: Result): number => POSITIONS.get(flux ?? '') ?? Number.NaN;

/** The results that `--flux all` gave for one scenario. Any other result is a sweep of one. */
export interface Sweep {
  readonly results: readonly Result[];
  readonly ranges: readonly Range[];
  /** Those to show in full: each distinct failure on the first release that has it, or else the last release. */
  readonly examples: readonly Result[];
}

export function sweepsOf(all: readonly Result[]): Sweep[] {
  return bySubject(all).map((results) => {
    const ranges = rangesOf(results);
    const troubled = ranges
      .map(({ first }) => first)
      .filter((result, at, firsts) => firsts.findIndex((other) => answer(other) === answer(result)) === at)
      .filter(({ verdict, expectations }) => verdict !== 'holds' || expectations.failed.length > 0);
    return { results, ranges, examples: troubled.length > 0 ? troubled : results.slice(-1) };
  });
}

function bySubject(results: readonly Result[]): Result[][] {
  const sweeps: Result[][] = [];
  for (const result of results) {
    const sweep = sweeps.at(-1);
    const last = sweep?.at(-1);
    if (last?.name === result.name && last.mode === result.mode && positionOf(last) < positionOf(result))
      sweep?.push(result);
    else sweeps.push([result]);
  }
  return sweeps;
}

function rangesOf(sweep: readonly Result[]): Range[] {
  const ranges: Range[] = [];
  for (const result of sweep) {
    const range = ranges.at(-1);
    const continues =
      range && positionOf(range.last) + 1 === positionOf(result) && answer(range.last) === answer(result);
    if (continues) range.last = result;
    else ranges.push({ first: result, last: result });
  }
  return ranges;
}

/** What has to be equal for two releases to count as giving the same answer. */
export function answer(result: Result): string {
  return `${result.verdict} ${details(result)}`;
}

export function details({ findings, expectations }: Result): string {
  const found = findings.map(({ property, object }) => `${property} of ${object}`).sort();
  return [...found, ...(expectations.failed.length > 0 ? ['failed expectations'] : [])].join(', ');
}

export const spanOf = ({ first, last }: Range): string =>
  first === last ? (first.flux ?? '') : `${first.flux} to ${last.flux}`;

export function rangeLines(ranges: readonly Range[], style: TextStyle): string[] {
  const width = Math.max(...ranges.map((range) => spanOf(range).length));
  const { name = '', mode } = ranges[0]?.first ?? {};
  return [
    `${style.colours.bold(neutralise(name))}, by release of Flux (${mode}):`,
    ...ranges.flatMap((range) => {
      const lead = `  ${spanOf(range).padEnd(width)}  ${verdictWord(range.first, style)}`;
      return details(range.first) ? hang(`${lead}: `, details(range.first), style) : [lead];
    }),
  ];
}
