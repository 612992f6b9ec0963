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

function table(remedies: readonly Remedy[], style: TextStyle): string[] {
  const { green, yellow, dim } = style.colours;
  const sorted = sortRemedies(remedies);
  const margin = ' '.repeat(LABEL_WIDTH + 6);
  const helpful = sorted.helpful.flatMap(({ outcome, action, to, command, warning }) => [
    `    ${(outcome === 'cures' ? green : yellow)(outcome.padEnd(LABEL_WIDTH))}  ${neutralise(to ? `${action} to ${to}` : action)}`,
    // A command is never wrapped, so that it can be pasted.
    ...command.split('\n').map((line) => `${margin}  $ ${neutralise(line)}`),
    ...(warning ? hang(`${margin}  Warning: `, warning, style, yellow) : []),
  ]);
  const others = sorted.others.flatMap(({ outcome, actions }) =>
    hang(`    ${dim(outcome.padEnd(LABEL_WIDTH))}  `, actions.join(', '), style, dim),
  );
  return [...helpful, ...others];
}
