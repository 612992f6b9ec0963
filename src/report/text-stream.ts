import type { Report, Result } from './report.js';
import type { TextStyle } from './terminal.js';
import { gap, summaryLines } from './text.js';
import { ResultPrinter } from './text-printer.js';
import { quietLine } from './text-result.js';

/** How far a result has come: some findings, all but its remedies, or all. */
export type Stage = 'partial' | 'verdict' | 'done';

/**
 * Writes the text report while it is being worked out. Results come in order, and the stages of one that is not yet
 * in turn are kept and played later, so that the text does not depend on which worker is quicker.
 */
export class TextStream {
  /** The position of the result that is being written. */
  position = 0;
  private readonly waiting = new Map<number, [Stage, Result][]>();
  private readonly told = new Set<string>();
  private printer: ResultPrinter;
  private lastBlock: readonly string[] | undefined;
  private hasStarted = false;
  private isQuiet = false;

  constructor(
    private readonly write: (text: string) => void,
    private readonly style: TextStyle,
  ) {
    this.printer = new ResultPrinter(style, this.told);
  }

  add(position: number, stage: Stage, result: Result): void {
    this.waiting.set(position, [...(this.waiting.get(position) ?? []), [stage, result]]);
    for (let next = this.waiting.get(this.position)?.shift(); next; next = this.waiting.get(this.position)?.shift())
      this.play(...next);
  }

  end(report: Report): void {
    this.print(summaryLines(report));
  }

  private play(stage: Stage, result: Result): void {
    const line = stage === 'partial' || this.hasStarted ? undefined : quietLine(result, this.style);
    if (line) this.print([line]);
    this.isQuiet ||= line !== undefined;
    if (!this.isQuiet && stage === 'partial') this.print(this.printer.confirmed(result));
    else if (!this.isQuiet) this.print(stage === 'verdict' ? this.printer.verdict(result) : this.printer.whole(result));
    if (stage !== 'done') return;
    this.position++;
    this.printer = new ResultPrinter(this.style, this.told);
    this.hasStarted = this.isQuiet = false;
  }

  private print(lines: readonly string[]): void {
    if (lines.length === 0) return;
    this.write(`${[...(this.hasStarted ? [] : gap(this.lastBlock, lines)), ...lines].join('\n')}\n`);
    this.lastBlock = this.hasStarted ? [...(this.lastBlock ?? []), ...lines] : lines;
    this.hasStarted = true;
  }
}
