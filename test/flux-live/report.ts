import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { type Compared, differs, type Outcome } from './trials.js';

const MOST_LINES = 6;

/** Prints each outcome as it comes, saves the recordings and differences, and counts. */
export class Report {
  private readonly outcomes: Outcome[] = [];

  constructor(private readonly options: { readonly out: string; readonly record?: string; readonly keep?: boolean }) {}

  get isClean(): boolean {
    return !this.outcomes.some((outcome) => differs(outcome) || outcome.kind === 'crashed' || outcome.kind === 'void');
  }

  add(name: string, outcome: Outcome): void {
    this.outcomes.push(outcome);
    if (outcome.kind !== 'compared') {
      const file = outcome.last ? `: ${this.save(`${name}-void`, outcome.last)}` : '';
      console.log(`${outcome.kind} ${name}: ${outcome.why}${file}`);
      return;
    }
    const { stuck, verdict, differences, recording, measured, runs } = outcome;
    const { record, keep } = this.options;
    const word = verdict ? 'VERDICT DIFFERS' : differences.length > 0 ? 'differs' : 'agrees';
    const real = stuck === null ? 'undecided' : stuck ? 'stuck' : 'holds';
    const file = word !== 'agrees' || keep ? `: ${this.save(name, outcome)}` : '';
    console.log(`${word} ${name} (${real}${runs > 1 ? `, run ${runs}` : ''})${file}`);
    const unmet = measured.unmet.map((text) => `its own expect is not met for real: ${text}`);
    for (const lines of [verdict ? [verdict] : [], differences, unmet])
      for (const line of lines.slice(0, MOST_LINES)) console.log(`    ${line}`);
    if (!record) return;
    mkdirSync(dirname(record), { recursive: true });
    // Gzip members can be put end to end.
    appendFileSync(record, gzipSync(`${JSON.stringify({ name, stuck, scenario: recording })}\n`));
  }

  /** A run that is not the last word. It is saved, since the next takes minutes. */
  progress(name: string, run: Compared, why: string): void {
    console.error(`  run ${run.runs} of ${name} ${why}: ${this.save(join('runs', `${name}-${run.runs}`), run)}`);
  }

  /** Writes the scenario with the real `expect` steps, and beside it what the real controllers did. */
  save(name: string, { verdict, differences, recording, measured }: Compared): string {
    const path = join(this.options.out, name);
    const notes = [
      `For real: ${measured.violations.join('; ') || 'nothing is stuck'}`,
      ...(verdict ? [verdict] : []),
      ...differences,
    ];
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(`${path}.yaml`, notes.map((note) => `# ${note.replaceAll('\n', ' ')}\n`).join('') + recording);
    writeFileSync(`${path}.log`, measured.story);
    return `${path}.yaml`;
  }

  summary(): string {
    const count = (kind: Outcome['kind']): number => this.outcomes.filter((outcome) => outcome.kind === kind).length;
    const compared = this.outcomes.filter((outcome) => outcome.kind === 'compared');
    const verdicts = compared.filter(({ verdict }) => !verdict);
    const undecided = verdicts.filter(({ stuck }) => stuck === null).length;
    const everything = compared.filter((outcome) => !differs(outcome)).length;
    return (
      `Of ${compared.length + count('crashed')} timelines, ${verdicts.length} agree on the verdict (${undecided} of them undecided) ` +
      `and ${everything} on everything; ${count('void')} more were void, and ${count('skipped')} skipped`
    );
  }
}
