import { depthInWords } from './depth.js';
import { code, fenced, folded, prose } from './markdown-text.js';
import { UNJUDGED } from './merge-results.js';
import type { Assumption, Change, DiagnosedCase, Finding, Remedy, Report, Result } from './report.js';
import {
  CHANGES_NOTHING,
  clipped,
  coverageOf,
  effectsOf,
  oldFailuresOf,
  settingsToPaste,
  someOf,
  weighedAssumptions,
} from './repository.js';
import { plural } from './terminal.js';
import { summaryLines } from './text.js';
import { causeHeading } from './text-diagnosis.js';
import { gistOf, OCCURS, placeOf } from './text-finding.js';
import { details, spanOf, sweepsOf } from './text-ranges.js';
import { commandBeside, sortRemedies } from './text-remedies.js';
import { hasOnlyKnownFindings } from './text-result.js';

/** The first line, by which a job finds its earlier comment. */
const MARKER = '<!-- stuckcheck -->';
/** GitHub takes 65,536 characters in a comment. This leaves room for a few lines of the job's own. */
const MOST_BYTES = 60_000;
const CUT = '_The rest does not fit here. `--verbose` prints all of it as text._';

/** How much a report shows. It takes the first of these with which it fits. */
interface Limits {
  readonly findings: number;
  readonly items: number;
  readonly characters: number;
}
const LIMITS: readonly Limits[] = [
  { findings: 10, items: 100, characters: 1500 },
  { findings: 5, items: 20, characters: 800 },
  { findings: 1, items: 5, characters: 400 },
];
const UNFOLDED_ITEMS = 10;
const MOST_DIFF_LINES = 60;

/** For a pull request's comment or a job's summary. */
export function renderMarkdown(report: Report): string {
  let blocks: string[] = [];
  const size = (): number => blocks.reduce((sum, block) => sum + Buffer.byteLength(block) + 2, 0);
  for (const limits of LIMITS) {
    blocks = new Page(limits).blocksOf(report).filter(Boolean);
    if (size() <= MOST_BYTES) return `${blocks.join('\n\n')}\n`;
  }
  // Only whole blocks are left out, so that no fence stays open.
  let room = MOST_BYTES - CUT.length - 1;
  const kept = blocks.filter((block) => {
    const cost = Buffer.byteLength(block) + 2;
    if (cost > room) return false;
    room -= cost;
    return true;
  });
  return `${[...kept, CUT].join('\n\n')}\n`;
}

function verdictOf(result: Result): string {
  const { verdict, expectations } = result;
  if (expectations.failed.length > 0)
    return `❌ ${verdict}, ${plural(expectations.failed.length, 'expectation')} failed`;
  if (verdict === 'violated') return hasOnlyKnownFindings(result) ? '☑️ violated, as known' : '❌ violated';
  return verdict === 'holds' ? '✅ holds' : '⚠️ inconclusive';
}

const urgency = (result: Result): number =>
  ['❌', '⚠', '☑', '✅'].findIndex((sign) => verdictOf(result).startsWith(sign));

class Page {
  /** Clusters share manifests, and so their findings. */
  private readonly told = new Set<string>();

  constructor(private readonly limits: Limits) {}

  blocksOf(report: Report): string[] {
    const sweeps = sweepsOf(report.results);
    const ranges = sweeps.flatMap((sweep) => sweep.ranges).sort((a, b) => urgency(a.first) - urgency(b.first));
    const rows = ranges.map((range) => {
      const [{ first }, span] = [range, spanOf(range)];
      const what = details(first) && `: ${this.words(clipped(details(first), 200))}`;
      return `${code(first.name)}${span && ` on Flux ${code(span)}`} ${verdictOf(first)}${what}`;
    });
    const results = sweeps.flatMap(({ examples }) => examples).sort((a, b) => urgency(a) - urgency(b));
    const heading = report.results.length > 1 ? ['## stuckcheck'] : [];
    const overview = [...heading, ...summaryLines(report).map(prose), ...(heading.length > 0 ? [this.list(rows)] : [])];
    return [MARKER, ...overview, ...results.flatMap((result) => this.result(result, heading.length === 0))];
  }

  private result(result: Result, isOnly: boolean): string[] {
    const { name, mode, flux, verdict, complete, depth, checked, change, notes, suggestedSettings } = result;
    const context = [
      `${checked ? `Checked ${coverageOf(checked)}` : `Ran ${mode}`}${change ? ` against ${code(change.base)}` : ''}`,
      flux && `on Flux ${code(flux)}`,
      depth && verdict === 'holds' && depthInWords(depth.interruptions, depth.faults),
    ];
    const stopped = !complete && verdict === 'violated' ? ' It stopped early, so there may be more findings.' : '';
    const settings = suggestedSettings && settingsToPaste(suggestedSettings);
    const failed = result.expectations.failed.map(
      (one) => `At ${code(one.time)}, ${this.words(one.message)}${at(one)}`,
    );
    const unreached = checked?.unreached.map(({ file, because }) => `${code(file)}: ${this.words(because)}`) ?? [];
    const { weighty, routine } = weighedAssumptions(result);
    const assumed = ({ text, objects }: Assumption): string =>
      `${this.words(text)}${objects.length > 0 ? ` (${someOf(objects.map(code), 4)})` : ''}`;
    const shownNotes = notes.filter((note) => !note.startsWith(UNJUDGED)).map((note) => this.words(note));
    return [
      `${isOnly ? '## stuckcheck:' : '###'} ${code(name)} ${verdictOf(result)}`,
      `${context.filter(Boolean).join(', ')}.${stopped}`,
      ...(result.diagnosis?.cases.flatMap((one) => this.diagnosed(one)) ?? []),
      ...this.findings(result),
      this.section('Failed expectations', failed),
      this.section(verdict === 'inconclusive' ? 'Why it is inconclusive' : 'Notes', shownNotes),
      settings ? `${prose(settings.lead)}\n\n${fenced('yaml', settings.lines)}` : '',
      ...(change ? this.change(change) : []),
      this.section('Changed files that reach nothing', unreached),
      this.section('Assumptions that could hide a fault', weighty.map(assumed), isOnly ? 5 : 0),
      routine.length > 0 ? folded(plural(routine.length, 'routine assumption'), this.list(routine.map(assumed))) : '',
    ];
  }

  private findings({ findings }: Result): string[] {
    const identity = ({ property, object, explanation }: Finding): string => `${property} ${object} ${explanation}`;
    const fresh = findings.filter((finding) => !finding.known && !this.told.has(identity(finding)));
    const full = fresh.slice(0, this.limits.findings);
    for (const finding of full) this.told.add(identity(finding));
    const entry = (finding: Finding): string => this.words(gistOf(finding)) + at(finding);
    const others = findings.filter((finding) => !finding.known && !full.includes(finding));
    return [
      ...full.flatMap((finding) => this.finding(finding)),
      this.section(full.length > 0 ? 'More findings' : 'Findings, as above', others.map(entry)),
      this.section('Known findings', findings.filter(({ known }) => known).map(entry), 0),
    ];
  }

  private finding(finding: Finding): string[] {
    const { object, property, explanation, affects, assumes, occurs, remedies } = finding;
    const facts = [
      finding.location && `Written at ${code(placeOf(finding) ?? '')}`,
      occurs === 'in-some-orders' && `Happens ${OCCURS[occurs]}`,
      affects.length > 0 && `Also affects ${someOf(affects.map(code), 8)}`,
      assumes.length > 0 && `Only if assumed: ${this.words(assumes.join('; '))}`,
    ].filter((fact) => typeof fact === 'string');
    const [best, ...others] = sortRemedies(remedies).helpful.map((remedy) => this.remedy(remedy));
    return [
      `#### ${code(object)} violates ${code(property)}\n\n${this.words(explanation)}`,
      this.list(facts),
      best ?? '',
      others.length > 0 ? folded('Other remedies', others.slice(0, this.limits.findings).join('\n\n')) : '',
    ];
  }

  private remedy(remedy: Remedy): string {
    const { outcome, action, to, summary, diff, warning } = remedy;
    const label = outcome === 'cures' ? 'Cure' : outcome === 'temporary' ? 'Helps for a while' : 'Helps sometimes';
    const lines = (text = ''): string[] => text.split(/\r?\n/).filter(Boolean);
    // A diff that is cut short would not apply.
    const fits = lines(diff).length <= MOST_DIFF_LINES && (diff?.length ?? 0) <= 4 * this.limits.characters;
    return [
      `**${label}:** ${this.words(summary ?? (to ? `${action} to ${to}` : action))}`,
      warning && `**Warning:** ${this.words(warning)}`,
      diff && (fits ? fenced('diff', lines(diff)) : 'The diff is too long for this page. The text report has it.'),
      commandBeside(remedy) && fenced('sh', lines(commandBeside(remedy))),
    ]
      .filter(Boolean)
      .join('\n\n');
  }

  private change(change: Change): string[] {
    const effects = effectsOf(change).map(({ verb, objects, remark }) =>
      this.section(
        `${verb} ${plural(objects.length, 'object')}${remark ? ` (${remark})` : ''}`,
        objects.map(code),
        UNFOLDED_ITEMS,
        false,
      ),
    );
    const old = oldFailuresOf(change).map(({ label, failures }) =>
      this.section(
        label,
        failures.map((one) => this.words(gistOf(one)) + at(one)),
        3,
      ),
    );
    return ['#### What the change does', ...(effects.length > 0 ? effects : [CHANGES_NOTHING]), ...old];
  }

  private diagnosed(diagnosed: DiagnosedCase): string[] {
    const { object, outcome, summary, meaning, fix, waiting, candidates, next } = diagnosed;
    const causes = candidates.map((each) => this.words(each.fix ? `${each.cause} Fix: ${each.fix}` : each.cause));
    const commands = next.length > 0 ? `To learn more, add the output of:\n\n${fenced('sh', next)}` : '';
    return [
      `#### ${code(object)}: ${outcome}\n\n${this.words(summary)}`,
      this.words([meaning, fix, waiting].filter(Boolean).join(' ')),
      this.section(causeHeading(diagnosed), causes),
      commands,
    ];
  }

  /** A list under a title of our own, folded if it is longer than `unfolded`. */
  private section(title: string, items: readonly string[], unfolded = UNFOLDED_ITEMS, isCounted = true): string {
    if (items.length === 0) return '';
    if (items.length <= unfolded) return `**${title}**\n\n${this.list(items)}`;
    return folded(isCounted ? `${title} (${items.length})` : title, this.list(items));
  }

  private list(items: readonly string[]): string {
    const rest = items.length - this.limits.items;
    const shown = rest > 0 ? [...items.slice(0, this.limits.items), `and ${rest} more`] : items;
    return shown.map((item) => `- ${item}`).join('\n');
  }

  private words(text: string): string {
    return prose(clipped(text, this.limits.characters));
  }
}

const at = (placed: Pick<Finding, 'location'>): string => (placed.location ? ` (${code(placeOf(placed) ?? '')})` : '');
