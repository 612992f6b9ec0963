import type { Result } from '../report/report.js';
import { isTerminal } from '../report/terminal.js';
import type { TextStream } from '../report/text-stream.js';
import type { RunObserver } from '../runner/run.js';
import { tell } from './output.js';
import type { ProgressLine } from './progress-line.js';

/** A finding that the report has not reached by then is named on standard error. */
const PATIENCE_MS = 2000;

/** Shows the progress of `total` jobs, and their findings as soon as they are confirmed. */
export function observe(total: number, progress: ProgressLine, stream: TextStream | undefined): RunObserver {
  let finished = 0;
  const announced = new Set<number>();
  const announce = (position: number, { name, findings, change }: Result, isShown: () => boolean): void => {
    const finding = findings.find(({ known }) => !known);
    // The base of a change may yet turn out to have the same finding.
    if (!finding || change || announced.has(position) || !(stream || isTerminal(process.stderr))) return;
    announced.add(position);
    setTimeout(() => {
      if (isShown()) return;
      progress.clear();
      tell(`Found in ${name}: ${finding.object} violates ${finding.property}. The report follows.`);
    }, PATIENCE_MS).unref();
  };
  return {
    progress: ({ subject }, text) =>
      progress.show(`${total > 1 ? `[${finished}/${total}] ` : ''}${subject.name}: ${text}`),
    result(position, stage, result) {
      if (stage === 'done') finished++;
      stream?.add(position, stage, result);
      announce(position, result, () => finished === total || (stream?.position ?? -1) >= position);
    },
    found: (position, result) =>
      announce(position, result, () => finished === total || (stream?.position ?? -1) > position),
  };
}
