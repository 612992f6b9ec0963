import { displayKey, parseKey } from '../../model/kubernetes/object.js';
import { type InjectedFault, SAME_END_STATE } from '../../model/world/programs.js';
import type { Scenario } from '../../model/world/scenario.js';
import { isKnown } from '../analysis/findings/findings.js';
import { formatDuration } from '../engine/duration.js';
import { violationKey } from '../engine/violation.js';
import type { Finding, Result } from '../report/report.js';
import { clipped } from '../report/repository.js';
import { agendaOf } from './agenda.js';
import type { Observed } from './judge.js';
import type { RunRecord } from './run.js';
import type { Setting } from './stage.js';
import { PATIENCE, type Trouble } from './waiting.js';

const MOST_DIFFERENCES = 4;
const LONGEST_LINE = 300;
const OUTPUT = ' wrote: ';

export const isDifference = ({ property }: Observed): boolean => property.name === SAME_END_STATE;
export const identityOf = (violation: Observed): string => `${violationKey(violation)}\0${violation.path ?? ''}`;
export const shows = (run: RunRecord, violation: Observed): boolean =>
  run.violations.some((each) => identityOf(each) === identityOf(violation));

/** The violations that each make a finding. A run's differences make one, and only if no property says more. */
export function rootsIn({ violations }: RunRecord, scenario: Scenario): Observed[] {
  const isAccepted = ({ property, subject }: Observed): boolean => isKnown(scenario, property.name, subject);
  const [differences, others] = [violations.filter(isDifference), violations.filter((each) => !isDifference(each))];
  const explained = new Set(others.map(({ subject }) => subject));
  const unexplained = others.every(isAccepted) ? differences.filter(({ subject }) => !explained.has(subject)) : [];
  return [
    ...others,
    ...[unexplained.find((each) => !isAccepted(each)), unexplained.find(isAccepted)].filter(
      (each) => each !== undefined,
    ),
  ];
}

export function describeFault({ fault, process, step, request, nth, watch }: InjectedFault): string {
  const what = watch ? `${fault} of the watch of ${parseKey(`${watch}//`).kind}` : fault;
  const when = step > 0 ? `step ${step}` : 'the start';
  return request
    ? `${what} at ${process}'s "${request}"${nth ? ` number ${nth}` : ''} after ${when}`
    : `${what} at ${when}`;
}

export const describeFaults = (faults: readonly InjectedFault[]): string =>
  faults.length > 0 ? `with ${faults.map(describeFault).join(', and ')}` : 'without faults';

export function troubleNotes({ message, output }: Trouble, faults: readonly InjectedFault[]): string[] {
  const last = output.length > 0 ? 'Its last output follows' : 'It wrote no output';
  return [
    `${message}, in a run ${describeFaults(faults)}. ${last}`,
    ...output.map((line) => `${message.split(' ')[0]}${OUTPUT}${line}`),
  ];
}

export function findingOf({ scenario, quiet }: Setting, run: RunRecord, violation: Observed): Finding {
  const root = run.violations.find((each) => identityOf(each) === identityOf(violation)) ?? violation;
  const { property, subject, at, before } = root;
  const related = isDifference(root)
    ? [root, ...run.violations.filter((each) => isDifference(each) && each.before === before && each !== root)]
    : [root];
  const wait =
    agendaOf(scenario.timeline).lap.length > 0 ? 'more repeats' : `${formatDuration(PATIENCE * quiet)} of quiet`;
  const isLasting = (at === undefined || isDifference(root)) && property.name !== 'settles';
  const confirmed = isLasting ? `It was still so after ${wait}, in two runs.` : 'It happened in two runs.';
  const hidden =
    before === undefined ? [] : [`That is how the run would end without step ${before} and those after it.`];
  const prefix = run.journal.trace(at === undefined ? undefined : at + 1);
  const objects = [...new Set(related.map((each) => each.subject))];
  return {
    property: property.name,
    object: displayKey(subject),
    affects: objects.slice(1).map(displayKey),
    explanation: [...related.slice(0, MOST_DIFFERENCES).map(({ detail }) => String(detail)), ...hidden, confirmed].join(
      ' ',
    ),
    assumes: [],
    known: isKnown(scenario, property.name, subject),
    location: objects.map((key) => scenario.locations?.get(key)).find(Boolean),
    remedies: [],
    trace: { actions: prefix.filter(({ kind }) => kind === 'fault'), prefix, loop: [] },
  };
}

/** Cuts the programs' long lines. Secrets must be masked first, as a part of one would not be recognised. */
export function withShortLines(result: Result): Result {
  const findings = result.findings.map((finding) => {
    const prefix = finding.trace.prefix.map((step) => ({
      ...step,
      text: clipped(step.text, LONGEST_LINE),
      label: clipped(step.label, LONGEST_LINE),
    }));
    return { ...finding, trace: { ...finding.trace, prefix } };
  });
  return {
    ...result,
    findings,
    notes: result.notes.map((note) => (note.includes(OUTPUT) ? clipped(note, 2 * LONGEST_LINE) : note)),
  };
}
