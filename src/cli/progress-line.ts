import { isTerminal, neutralise } from '../report/terminal.js';

const REDRAW_MS = 100;
const ERASE_LINE = '\r\u001b[2K';

/** One line on standard error that says what is being worked on. It shows on a terminal only. */
export class ProgressLine {
  private readonly enabled = isTerminal(process.stderr);
  private drawnAt = 0;
  private visible = false;

  show(text: string): void {
    if (!this.enabled || (this.visible && performance.now() - this.drawnAt < REDRAW_MS)) return;
    process.stderr.write(ERASE_LINE + neutralise(text).slice(0, (process.stderr.columns || 80) - 1));
    this.drawnAt = performance.now();
    this.visible = true;
  }

  clear(): void {
    if (this.visible) process.stderr.write(ERASE_LINE);
    this.visible = false;
  }
}
