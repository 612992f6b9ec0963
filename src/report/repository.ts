// What every format says of a repository: its coverage, its change, and the settings to paste.
import { assumptionsIn } from './assumptions.js';
import type { Assumption, Change, Checked, OldFailure, Result, SuggestedSettings } from './report.js';
import { plural } from './terminal.js';

/** More entries than this go on one line. */
const MOST_LISTED = 6;

export const coverageOf = ({ objects, files }: Checked): string =>
  `${plural(objects, 'object')} from ${plural(files, 'file')}`;

/** What a change does, the gravest first. A `remark` says why it deserves a look. */
export function effectsOf(change: Change): { verb: string; objects: readonly string[]; remark?: string }[] {
  return [
    { verb: 'Replaces', objects: change.replaces, remark: 'deleted and created again' },
    { verb: 'Prunes', objects: change.prunes, remark: 'deleted from the cluster' },
    { verb: 'Leaves behind', objects: change.orphans, remark: 'gone from Git, but not pruned' },
    { verb: 'Creates', objects: change.creates },
    { verb: 'Updates', objects: change.updates },
  ].filter(({ objects }) => objects.length > 0);
}

export const CHANGES_NOTHING = 'It creates, changes and removes no object.';

export function oldFailuresOf({ mends, wrongBefore }: Change): { label: string; failures: readonly OldFailure[] }[] {
  return [
    { label: 'Mends', failures: mends },
    { label: 'Wrong before too', failures: wrongBefore },
  ].filter(({ failures }) => failures.length > 0);
}

/** The assumptions that could hide a fault, and the routine ones. */
export function weighedAssumptions(result: Result): Record<'weighty' | 'routine', Assumption[]> {
  const all = assumptionsIn(result);
  return { weighty: all.filter(({ isRoutine }) => !isRoutine), routine: all.filter(({ isRoutine }) => isRoutine) };
}

/** The lines to paste into stuckcheck.yaml, and the sentence that leads to them. */
export function settingsToPaste({ provides, known }: SuggestedSettings): { lead: string; lines: string[] } | undefined {
  const scalar = (text: string): string => (/^[A-Za-z][\w.-]*[/.-][\w./-]*$/.test(text) ? text : JSON.stringify(text));
  const list = (key: string, items: readonly string[], indent = ''): string[] =>
    items.length > MOST_LISTED
      ? [`${indent}${key}: [${items.join(', ')}]`]
      : [`${indent}${key}:`, ...items.map((item) => `${indent}  - ${item}`)];
  const entries = known.map(({ property, object }) => `{ property: ${property}, object: ${scalar(object)} }`);
  const conditions = [
    provides.length > 0 && 'the cluster gets these from elsewhere',
    known.length > 0 &&
      `you accept ${provides.length > 0 ? 'the other findings' : known.length > 1 ? 'these findings' : 'this finding'}`,
  ].filter(Boolean);
  if (conditions.length === 0) return undefined;
  return {
    lead: `If ${conditions.join(', and ')}, add this to stuckcheck.yaml:`,
    lines: [
      ...(provides.length > 0 ? ['cluster:', ...list('provides', provides.map(scalar), '  ')] : []),
      ...(known.length > 0 ? list('known', entries) : []),
    ],
  };
}

/** The text with its middle left out if it is too long. Go's wrapped errors have their cause at the end. */
export function clipped(text: string, most: number): string {
  if (text.length <= most) return text;
  const half = Math.floor(most / 2) - 3;
  return `${text.slice(0, half).replace(/ \S*$/, '')} ... ${text.slice(-half).replace(/^\S* /, '')}`;
}

/** The first few, and a count of the rest. */
export function someOf(list: readonly string[], most: number): string {
  const rest = list.length - most;
  return rest > 1 ? `${list.slice(0, most).join(', ')} and ${rest} more` : list.join(', ');
}
