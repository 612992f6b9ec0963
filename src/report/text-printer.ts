import type { FailedExpectation, Finding, Result } from './report.js';
import { hang, neutralise, plural, type TextStyle } from './terminal.js';
import { diagnosisLines } from './text-diagnosis.js';
import { causeLines, entryLines, OCCURS } from './text-finding.js';
import { helpfulLines, remedyLines, sortRemedies } from './text-remedies.js';
import { headline } from './text-result.js';
import { isShort, noteLines, scopeLines, settingsLines } from './text-scope.js';
import { Storyteller } from './text-timeline.js';

/** How many findings a repository's short report gives in full, then with their gist, then by name. */
const MOST = { full: 3, gists: 3, listed: 8, diffLines: 14 };
const MORE = '--verbose shows every finding, run, remedy and assumption.';

const keyOf = ({ property, object }: Finding): string => `${property} ${object}`;
const textOf = (finding: Finding): string => `${keyOf(finding)} ${finding.known} ${finding.explanation}`;

/** Gives the text of one result in stages: findings as they are confirmed, then the verdict, then the remedies. */
export class ResultPrinter {
  private readonly story: Storyteller;
  private readonly printed = new Map<string, Finding>();
  private verdictShown: Result | undefined;
  private hasHeadline = false;

  /** `told` holds what the results above have said. Clusters share manifests, and so findings and assumptions. */
  constructor(
    private readonly style: TextStyle,
    private readonly told = new Set<string>(),
  ) {
    this.story = new Storyteller(style);
  }

  /** The findings that a search has confirmed so far. Those that may yet be excused, or left out, wait for the verdict. */
  confirmed(partial: Result): string[] {
    const waits = ({ known }: Finding): boolean =>
      known && (Boolean(this.style.quiet) || partial.checked !== undefined);
    if (partial.change || partial.mode === 'replay' || partial.findings.every(waits)) return [];
    const ripe = partial.findings.filter((finding) => !waits(finding));
    return [...this.heading(partial), ...this.inFull(partial, ripe)];
  }

  /** All that is left of a result but its remedies, which take longer to find. */
  verdict(result: Result): string[] {
    if (this.verdictShown) return [];
    this.verdictShown = result;
    const { style } = this;
    const late = this.lateFacts(result);
    const head = [...this.heading(result), ...diagnosisLines(result, style)];
    // A diagnosis has given its answer, and its findings are those of a simulation.
    const isTold = result.diagnosis !== undefined && !style.verbose;
    const findings = isTold ? [] : [...this.inFull(result, result.findings), ...this.listed(result)];
    const failed = result.expectations.failed.flatMap((expectation) => failure(expectation, style));
    const [hasFindings, blank] = [
      !isTold && result.findings.length > 0,
      (wanted: boolean): string[] => (wanted ? [''] : []),
    ];
    return [
      ...head,
      ...findings,
      ...blank(hasFindings && failed.length > 0),
      ...failed,
      ...blank(hasFindings || failed.length > 0),
      ...late,
      ...scopeLines(result, style, this.told),
    ];
  }

  /** What comes after the verdict, once the remedies have been tried. */
  ending(result: Result): string[] {
    const { style } = this;
    const notes = result.notes.filter((note) => !this.verdictShown?.notes.includes(note));
    const short = isShort(result, style);
    const remedies = short ? this.bestRemedies(result) : remedyLines(result, style);
    const more = short && result.verdict !== 'holds' && !this.told.has(MORE) ? [`  ${style.colours.dim(MORE)}`] : [];
    if (more.length > 0) this.told.add(MORE);
    return [...noteLines(notes, style), ...more, ...remedies, ...settingsLines(result, style)];
  }

  whole(result: Result): string[] {
    return [...this.verdict(result), ...this.ending(result)];
  }

  private heading(result: Result): string[] {
    const lines = this.hasHeadline ? [] : [headline(result, this.style)];
    this.hasHeadline = true;
    return lines;
  }

  /** A finding that has changed since it was printed is printed again. */
  private inFull(result: Result, findings: readonly Finding[]): string[] {
    const short = isShort(result, this.style);
    return findings.flatMap((finding) => {
      const earlier = this.printed.get(keyOf(finding));
      const isLeftOut = short && (finding.known || this.told.has(textOf(finding)) || this.printed.size >= MOST.full);
      if (earlier ? textOf(earlier) === textOf(finding) : isLeftOut) return [];
      const gap = this.printed.size > 0 ? [''] : [];
      this.printed.set(keyOf(finding), finding);
      this.told.add(textOf(finding));
      return [...gap, ...causeLines(finding, this.style, short), ...(short ? [] : this.run(result, finding))];
    });
  }

  private run({ diagnosis }: Result, { trace }: Finding): string[] {
    if (!diagnosis) return this.story.tell(trace);
    const caveat = "  What follows is a simulated run that fits the evidence, and not your cluster's history.";
    return ['', caveat, ...this.story.tell(trace)];
  }

  private listed({ findings }: Result): string[] {
    const rest = findings.filter((finding) => !this.printed.has(keyOf(finding)));
    const entries = rest
      .sort((a, b) => Number(a.known) - Number(b.known))
      .slice(0, MOST.listed)
      .flatMap((finding, at) => {
        const isNews = at < MOST.gists && !finding.known && !this.told.has(textOf(finding));
        return entryLines(finding, this.style, isNews ? undefined : '');
      });
    const more = rest.length > MOST.listed ? [`  and ${plural(rest.length - MOST.listed, 'more finding')}`] : [];
    return [...(entries.length > 0 && this.printed.size > 0 ? [''] : []), ...entries, ...more];
  }

  /** Whether a finding happens in every order is known only once the search is over. */
  private lateFacts(result: Result): string[] {
    const { findings } = result;
    return (['always', 'in-some-orders'] as const).flatMap((occurs) => {
      const isLate = (finding: Finding): boolean => (this.printed.get(keyOf(finding)) ?? finding).occurs !== occurs;
      const late = findings.filter((finding) => finding.occurs === occurs && isLate(finding));
      if (late.length === 0 || (occurs === 'always' && isShort(result, this.style))) return [];
      const which = late.map(({ property, object }) => `${property} of ${object}`).join(', ');
      return hang('  Happens: ', OCCURS[occurs] + (late.length < findings.length ? `, for ${which}` : ''), this.style);
    });
  }

  /** One remedy for each finding that is given in full, and a short diff for the first. */
  private bestRemedies({ findings }: Result): string[] {
    const best = findings
      .filter((finding) => this.printed.has(keyOf(finding)))
      .flatMap(({ object, remedies }) =>
        sortRemedies(remedies)
          .helpful.slice(0, 1)
          .map((remedy) => ({ object, remedy })),
      );
    return best.flatMap(({ object, remedy }, at) => {
      const fits = at === 0 && (remedy.diff?.split('\n').length ?? 0) <= MOST.diffLines;
      return [
        ...(at === 0 ? [''] : []),
        `  ${this.style.colours.bold(neutralise(`Remedy for ${object}:`))}`,
        ...helpfulLines(fits ? remedy : { ...remedy, diff: undefined }, this.style),
      ];
    });
  }
}

function failure({ time, message, location }: FailedExpectation, style: TextStyle): string[] {
  const place = location ? ` (${location.file}:${location.line})` : '';
  return hang(`  ${style.colours.red('Failed:')} `, `at ${time}, ${message}${place}`, style);
}
