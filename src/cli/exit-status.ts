import type { Report, Result } from '../report/report.js';

export const EXIT = { ok: 0, violated: 1, badInput: 2, inconclusive: 3, internalError: 70 } as const;

export function exitStatus({ results }: Report, allowInconclusive = false): number {
  if (results.some(fails)) return EXIT.violated;
  // A search that stopped early is undecided even if its findings are all known: it may have missed others.
  const undecided = results.some(
    ({ verdict, complete }) => verdict === 'inconclusive' || (verdict === 'violated' && !complete),
  );
  return undecided && !allowInconclusive ? EXIT.inconclusive : EXIT.ok;
}

function fails({ verdict, findings, expectations }: Result): boolean {
  if (expectations.failed.length > 0) return true;
  return findings.length > 0 ? findings.some(({ known }) => !known) : verdict === 'violated';
}
