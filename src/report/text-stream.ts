import type { Report, Result } from './report.js';
import type { TextStyle } from './terminal.js';
import { gap, summaryLines } from './text.js';
import { remedyLines } from './text-remedies.js';
import { noteLines, quietLine, verdictLines } from './text-result.js';

/** Writes the text report while it is being worked out: results in order, each verdict ahead of its remedies. */
export class TextStream {
  private readonly verdicts = new Map<number, Result>();
  private readonly finished = new Map<number, Result>();
  private position = 0;
  private lastBlock: readonly string[] | undefined;
  /** The verdict at `position`, once it is written. */
  private shown: Result | undefined;

  constructor(
    private readonly write: (text: string) => void,
    private readonly style: TextStyle,
  ) {}

  verdict(position: number, result: Result): void {
    this.verdicts.set(position, result);
    this.advance();
  }

  done(position: number, result: Result): void {
    this.finished.set(position, result);
    this.advance();
  }

  end(report: Report): void {
    const lines = summaryLines(report);
    if (lines.length > 0) this.startBlock(lines);
  }

  private advance(): void {
    for (;;) {
      const finished = this.finished.get(this.position);
      const verdict = this.shown ?? finished ?? this.verdicts.get(this.position);
      if (!verdict) return;
      const line = quietLine(verdict, this.style);
      if (!this.shown) this.startBlock(line ? [line] : verdictLines(verdict, this.style));
      this.shown = verdict;
      if (!finished) return;
      const lateNotes = finished.notes.filter((note) => !verdict.notes.includes(note));
      if (!line) this.print([...noteLines(lateNotes, this.style), ...remedyLines(finished, this.style)]);
      this.position++;
      this.shown = undefined;
    }
  }

  private startBlock(lines: readonly string[]): void {
    this.print([...gap(this.lastBlock, lines), ...lines]);
    this.lastBlock = lines;
  }

  private print(lines: readonly string[]): void {
    if (lines.length > 0) this.write(`${lines.join('\n')}\n`);
  }
}
