import type { DiagnosedCase, Diagnosis } from './report.js';
import { hang, neutralise, type TextStyle } from './terminal.js';

const MOST_HEALTHY = 12;

/** Each symptom with its outcome, cause and evidence. The findings, with their traces, follow these lines. */
export function diagnosisLines(diagnosis: Diagnosis | undefined, style: TextStyle): string[] {
  if (!diagnosis) return [];
  const { healthy, cases } = diagnosis;
  const more = healthy.length > MOST_HEALTHY ? ` and ${healthy.length - MOST_HEALTHY} more` : '';
  const names = healthy.slice(0, MOST_HEALTHY).join(', ') + more;
  const rest = healthy.length > 0 ? [...hang(`  ${style.colours.green('Nothing wrong:')} `, names, style), ''] : [];
  return [...cases.flatMap((diagnosed) => [...caseLines(diagnosed, style), '']), ...rest];
}

function caseLines(diagnosed: DiagnosedCase, style: TextStyle): string[] {
  const { bold, dim, red, yellow, green } = style.colours;
  const { object, outcome, summary, affects, evidence, candidates, next, within } = diagnosed;
  const heading = {
    stuck: red('Stuck:'),
    undecided: yellow('Undecided:'),
    recovers: green(`Recovers within ${within}:`),
    recovered: green('Recovered:'),
    harmless: green('Harmless:'),
  }[outcome];
  const isOpen = outcome === 'undecided' && candidates.length > 0;
  const section = (title: string, lines: readonly string[]): string[] =>
    lines.length > 0 ? [`    ${title}`, ...lines] : [];
  const causes = candidates.flatMap(({ cause, flux, outcome }, index) => {
    const fate = `${outcome === 'stuck' ? 'stuck' : 'recovers'} on Flux ${flux}`;
    return hang(candidates.length > 1 ? `      ${index + 1}. ` : '      ', `${cause} (${fate})`, style);
  });
  return [
    `  ${heading} ${bold(neutralise(object))}`,
    ...hang('    ', summary, style),
    ...(affects.length > 0 ? hang('    Suffers from it: ', affects.join(', '), style) : []),
    ...section(candidates.length > 1 ? 'Candidates:' : isOpen ? 'Candidate:' : 'Cause:', causes),
    ...section(
      'Evidence:',
      evidence.flatMap(({ file, line, text }) =>
        hang(`      ${dim(neutralise(`${file}:${line}`))}  `, text, { ...style, width: Number.POSITIVE_INFINITY }),
      ),
    ),
    ...section(
      candidates.length > 1 || isOpen ? 'To decide, add the output of:' : 'To learn more, add the output of:',
      next.map((command) => `      ${neutralise(command)}`),
    ),
  ];
}
