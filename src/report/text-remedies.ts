import { groupBy } from '../engine/collections.js';
import type { Remedy, Result } from './report.js';
import { hang, neutralise, type TextStyle } from './terminal.js';

const LABEL_WIDTH = 'inconclusive'.length;

/** What gets each finding unstuck, the best first. Findings with the same remedies share a table. */
export function remedyLines({ findings }: Result, style: TextStyle): string[] {
  const withRemedies = findings.filter(({ remedies }) => remedies.length > 0);
  const tables = groupBy(withRemedies, ({ object, remedies }) => JSON.stringify([object, remedies]));
  return [...tables.values()].flatMap((group) => {
    const [{ object, remedies }] = group;
    const heading = `Remedies for ${object} (${group.map(({ property }) => property).join(', ')}):`;
    return ['', `  ${style.colours.bold(neutralise(heading))}`, ...table(remedies, style)];
  });
}

/** The remedies that help, the best first, and for each other outcome only the names of its actions. */
export function sortRemedies(remedies: readonly Remedy[]) {
  const having = (outcome: Remedy['outcome']): Remedy[] => remedies.filter((remedy) => remedy.outcome === outcome);
  const others = (['no-effect', 'inconclusive'] as const)
    .map((outcome) => ({ outcome, actions: having(outcome).map(({ action }) => action) }))
    .filter(({ actions }) => actions.length > 0);
  return { helpful: (['cures', 'sometimes', 'temporary'] as const).flatMap(having), others };
}

/** What is left to run once a remedy's diff is applied. */
export const commandBeside = ({ command }: Remedy): string => command.replace(/^git .*?<<'EOF'\n.*?\nEOF(\n|$)/s, '');

export function helpfulLines(remedy: Remedy, style: TextStyle): string[] {
  const { outcome, action, to, summary, diff, warning } = remedy;
  const { green, yellow, red } = style.colours;
  const margin = ' '.repeat(LABEL_WIDTH + 8);
  const lead = `    ${(outcome === 'cures' ? green : yellow)(outcome.padEnd(LABEL_WIDTH))}  `;
  const paint = (line: string): string => (line[0] === '+' ? green(line) : line[0] === '-' ? red(line) : line);
  const linesOf = (text = ''): string[] => text.split('\n').filter(Boolean);
  return [
    ...hang(lead, `${action}${to ? ` to ${to}` : ''}${summary ? `: ${summary}` : ''}`, style),
    // Diffs and commands are never wrapped, so that they can be pasted. A diff needs its tabs and line ends to apply.
    ...linesOf(diff).map((line) => margin + paint(line.replace(/[^\t\r]+|\r(?!$)/g, neutralise))),
    ...linesOf(commandBeside(remedy)).map((line) => `${margin}$ ${neutralise(line)}`),
    ...(warning ? hang(`${margin}Warning: `, warning, style, yellow) : []),
  ];
}

function table(remedies: readonly Remedy[], style: TextStyle): string[] {
  const { dim } = style.colours;
  const sorted = sortRemedies(remedies);
  const helpful = sorted.helpful.flatMap((remedy) => helpfulLines(remedy, style));
  const others = sorted.others.flatMap(({ outcome, actions }) =>
    hang(`    ${dim(outcome.padEnd(LABEL_WIDTH))}  `, actions.join(', '), style, dim),
  );
  return [...helpful, ...others];
}
