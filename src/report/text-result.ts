import { depthInWords } from './depth.js';
import { GONE } from './merge-results.js';
import type { Result } from './report.js';
import { neutralise, plural, type TextStyle } from './terminal.js';

export function verdictWord({ verdict }: Pick<Result, 'verdict'>, { colours }: TextStyle): string {
  const paint = { holds: colours.green, violated: colours.red, inconclusive: colours.yellow }[verdict];
  return colours.bold(paint(verdict));
}

export function headline(result: Result, style: TextStyle): string {
  const { name, mode, flux, seed, expectations, depth, verdict } = result;
  const context = [mode, flux && `Flux ${flux}`, seed !== null && `seed ${seed}`].filter(Boolean).join(', ');
  const reached = depth && verdict === 'holds' ? ` ${depthInWords(depth.interruptions, depth.faults)}` : '';
  const failed = expectations.failed.length;
  const but = failed > 0 ? style.colours.red(`, ${plural(failed, 'expectation')} failed`) : '';
  return `${style.colours.bold(neutralise(name))}: ${verdictWord(result, style)}${but} (${neutralise(context)})${reached}`;
}

export function hasOnlyKnownFindings({ findings }: Result): boolean {
  return findings.length > 0 && findings.every(({ known }) => known);
}

/** Under `--quiet`, the single line for a finished result that holds or has only known findings. */
export function quietLine(result: Result, style: TextStyle): string | undefined {
  const { complete, verdict, findings, expectations, notes } = result;
  const expected = verdict === 'holds' || hasOnlyKnownFindings(result);
  const hasNews = expectations.failed.length > 0 || notes.some((note) => note.endsWith(GONE));
  if (!style.quiet || !complete || !expected || hasNews) return undefined;
  const known = [...new Set(findings.map(({ property }) => property))].join(', ');
  return headline(result, style) + (known && style.colours.dim(neutralise(`, known: ${known}`)));
}
