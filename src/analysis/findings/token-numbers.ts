import type { Line } from './narrate.js';

const SLOT = / #\d+$/;

/** The models give a new token the name of one that nothing holds, to keep states finite. A report numbers them all. */
export class TokenNumbers {
  /** The models' names of the tokens that were issued, in order. */
  private readonly issued: string[] = [];
  private readonly numbers = new Map<string, number>();
  private readonly totals = new Map<string, number>();

  /** The line with its token's own number. Lines must be given in the order of the run. */
  numbered(line: Line, { name, event }: NonNullable<Line['token']>): Line {
    const family = name.replace(SLOT, '');
    if (event === 'issued') {
      this.issued.push(name);
      this.totals.set(family, (this.totals.get(family) ?? 0) + 1);
      this.numbers.set(name, this.totals.get(family) ?? 1);
    }
    const number = this.numbers.get(name) ?? 1;
    const own = number === 1 && family === name ? name : `${family} #${number}`;
    return { ...line, token: { name: own, event }, text: line.text.replace(name, () => own) };
  }

  /** Notes where a lap begins. The result adds so many laps like it, and names the tokens that a lap replaces. */
  beginLap(): (laps: number) => ReadonlySet<string> {
    const [from, before] = [this.issued.length, new Map(this.totals)];
    return (laps) => {
      const replaced = new Set(this.issued.slice(from));
      const skipped = (family: string): number => laps * ((this.totals.get(family) ?? 0) - (before.get(family) ?? 0));
      for (const name of replaced)
        this.numbers.set(name, (this.numbers.get(name) ?? 0) + skipped(name.replace(SLOT, '')));
      for (const [family, total] of this.totals) this.totals.set(family, total + skipped(family));
      return replaced;
    };
  }
}
