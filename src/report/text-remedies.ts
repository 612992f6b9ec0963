import type { Finding, Remedy, Result } from './report.js';
import { hang, neutralise, type TextStyle } from './terminal.js';

const ORDER: readonly Remedy['outcome'][] = ['cures', 'sometimes', 'temporary'];
const LABEL_WIDTH = 'inconclusive'.length;

/** What gets each finding unstuck, the best first. Findings with the same remedies share a table. */
export function remedyLines({ findings }: Result, style: TextStyle): string[] {
  const tables = new Map<string, Finding[]>();
  for (const finding of findings.filter(({ remedies }) => remedies.length > 0)) {
    const key = JSON.stringify([finding.object, finding.remedies]);
    tables.set(key, [...(tables.get(key) ?? []), finding]);
  }
  return [...tables.values()].flatMap((group) => {
    const { object = '', remedies = [] } = group[0] ?? {};
    const heading = `Remedies for ${object} (${group.map(({ property }) => property).join(', ')}):`;
    return ['', `  ${style.colours.bold(neutralise(heading))}`, ...table(remedies, style)];
  });
}

function table(remedies: readonly Remedy[], style: TextStyle): string[] {
  const { green, yellow, dim } = style.colours;
  const having = (outcome: Remedy['outcome']): Remedy[] => remedies.filter((remedy) => remedy.outcome === outcome);
  const margin = ' '.repeat(LABEL_WIDTH + 6);
  const helpful = ORDER.flatMap(having).flatMap(({ outcome, action, to, command, warning }) => [
    `    ${(outcome === 'cures' ? green : yellow)(outcome.padEnd(LABEL_WIDTH))}  ${neutralise(to ? `${action} to ${to}` : action)}`,
    // A command is never wrapped, so that it can be pasted.
    ...command.split('\n').map((line) => `${margin}  $ ${neutralise(line)}`),
    ...(warning ? hang(`${margin}  Warning: `, warning, style, yellow) : []),
  ]);
  const others = (['no-effect', 'inconclusive'] as const).flatMap((outcome) => {
    const actions = having(outcome).map(({ action }) => action);
    return actions.length > 0 ? hang(`    ${dim(outcome.padEnd(LABEL_WIDTH))}  `, actions.join(', '), style, dim) : [];
  });
  return [...helpful, ...others];
}
