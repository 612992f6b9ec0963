import type { ShardReport } from './merge.js';
import type { Result } from './report.js';
import type { TextStyle } from './terminal.js';
import { summaryLines } from './text.js';
import { remedyLines } from './text-remedies.js';
import { abridgedLines, isAbridged, noteLines, verdictLines } from './text-result.js';

/** Writes the text report while it is being worked out: results in order, each verdict ahead of its remedies. */
export class TextStream {
  private readonly verdicts = new Map<number, Result>();
  private readonly finished = new Map<number, Result>();
  private position = 0;
  /** The verdict at `position`, once it is written. */
  private shown: Result | undefined;

  constructor(
    private readonly write: (text: string) => void,
    private readonly style: TextStyle,
    private readonly total: number,
  ) {}

  verdict(position: number, result: Result): void {
    this.verdicts.set(position, result);
    this.advance();
  }

  done(position: number, result: Result): void {
    this.finished.set(position, result);
    this.advance();
  }

  end(report: ShardReport): void {
    const lines = summaryLines(report);
    if (lines.length > 0) this.startBlock(lines);
  }

  private advance(): void {
    for (;;) {
      const finished = this.finished.get(this.position);
      const verdict = this.shown ?? finished ?? this.verdicts.get(this.position);
      if (!verdict) return;
      const abridged = isAbridged(verdict, this.total);
      if (!this.shown) this.startBlock((abridged ? abridgedLines : verdictLines)(verdict, this.style));
      this.shown = verdict;
      if (!finished) return;
      const lateNotes = finished.notes.filter((note) => !verdict.notes.includes(note));
      if (!abridged) this.print([...noteLines(lateNotes, this.style), ...remedyLines(finished, this.style)]);
      this.position++;
      this.shown = undefined;
    }
  }

  private startBlock(lines: readonly string[]): void {
    this.print(this.position > 0 ? ['', ...lines] : lines);
  }

  private print(lines: readonly string[]): void {
    if (lines.length > 0) this.write(`${lines.join('\n')}\n`);
  }
}
