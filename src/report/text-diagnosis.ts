import type { DiagnosedCase, Finding, Remedy, Result } from './report.js';
import { hang, neutralise, type TextStyle } from './terminal.js';

const MOST_NAMES = 8;
const MOST_QUOTES = 3;
const MOST_CURES = 2;
const LONGEST_SUMMARY = 240;

const some = (names: readonly string[]): string =>
  names.slice(0, MOST_NAMES).join(', ') + (names.length > MOST_NAMES ? ` and ${names.length - MOST_NAMES} more` : '');

/** Only what the evidence shows is called the cause. */
export function causeHeading({ candidates }: DiagnosedCase): string {
  if (candidates.length > 1) return 'Candidates, the likeliest first';
  if (candidates[0]?.basis === 'shown') return 'Cause';
  return candidates[0]?.basis === 'known' ? 'Possible cause' : 'Likely cause';
}

export const INFERRED =
  'Candidates, and likely or possible causes, are inferred. The real cause may be one that stuckcheck does not know.';

export const isInferred = ({ candidates }: DiagnosedCase): boolean => candidates.some(({ basis }) => basis !== 'shown');

/** The cures that stand in the answer. Deleting the object is the last resort. */
export function curesOf({ object }: DiagnosedCase, findings: readonly Finding[]): Remedy[] {
  const remedies = findings.find((finding) => finding.object === object)?.remedies ?? [];
  const curing = remedies.filter((remedy) => remedy.outcome === 'cures');
  return curing.filter(({ action }) => action !== 'recreate' || curing.length === 1).slice(0, MOST_CURES);
}

/** Each case with its answer first: the object, what its error means, the cause and the cure. */
export function diagnosisLines({ diagnosis, findings }: Result, style: TextStyle): string[] {
  if (!diagnosis) return [];
  const { healthy, cases } = diagnosis;
  return [
    ...cases.flatMap((diagnosed) => [...caseLines(diagnosed, findings, style), '']),
    ...(cases.some(isInferred) ? hang('  ', INFERRED, style, style.colours.dim) : []),
    ...(healthy.length > 0 ? hang(`  ${style.colours.green('Ready:')} `, some(healthy), style) : []),
  ];
}

function caseLines(diagnosed: DiagnosedCase, findings: readonly Finding[], style: TextStyle): string[] {
  const { bold, dim, red, yellow, green } = style.colours;
  const { object, outcome, summary, meaning, fix, waiting, affects, evidence, candidates, next, within } = diagnosed;
  const heading = {
    stuck: red('Stuck:'),
    undecided: yellow('Undecided:'),
    recovers: green(`Recovers within ${within}:`),
    recovered: green('Recovered:'),
    harmless: green('Harmless:'),
  }[outcome];
  const say = (label: string, text: string | undefined): string[] => (text ? hang(`    ${label}`, text, style) : []);
  const causes = candidates.map(({ cause, fix }) => (fix ? `${cause} Fix: ${fix}` : cause));
  const isLong = meaning && !style.verbose && summary.length > LONGEST_SUMMARY;
  return [
    `  ${heading} ${bold(neutralise(object))}`,
    ...say('', isLong ? `${summary.slice(0, LONGEST_SUMMARY / 2)} … ${summary.slice(-LONGEST_SUMMARY / 2)}` : summary),
    ...say('Meaning: ', meaning),
    ...(causes.length > 1
      ? [`    ${causeHeading(diagnosed)}:`, ...causes.flatMap((cause, index) => say(`  ${index + 1}. `, cause))]
      : say(`${causeHeading(diagnosed)}: `, causes[0])),
    ...curesOf(diagnosed, findings).flatMap(({ summary, command, warning }) => [
      `    ${green('Cure, tried on the models:')} ${neutralise(summary ?? command)}`,
      ...say('  Warning: ', warning),
    ]),
    ...say('Fix: ', fix),
    ...say('', waiting),
    ...say('Also affects: ', some(affects)),
    ...evidence
      .slice(0, style.verbose ? undefined : MOST_QUOTES)
      .map(({ file, line, text }) => dim(`    ${neutralise(`${file}:${line}  ${text}`)}`)),
    ...(next.length > 0 ? [`    ${candidates.length > 1 ? 'To decide' : 'To learn more'}, add the output of:`] : []),
    ...next.map((command) => `      ${neutralise(command)}`),
  ];
}
