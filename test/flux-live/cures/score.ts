import { investigate } from '../../../src/diagnose/diagnosis.js';
import type { Result } from '../../../src/report/report.js';
import type { Dump, FORMS, Truth } from './dumps.js';

export const diagnosed = (dump: Dump, form: (typeof FORMS)[number], remedies: boolean): Result =>
  investigate(dump.forms[form], { name: dump.name, remedies }).result;

/** Whether the first case is not called well, is about the object at fault, and names what is wrong. */
export function isOnTrack({ object, names }: Truth, { diagnosis }: Result): boolean {
  const [first] = diagnosis?.cases ?? [];
  if (!first || !['stuck', 'undecided'].includes(first.outcome)) return false;
  const { evidence: _quoted, next: _commands, ...answer } = first;
  // What drifts is named in the case of the object that installs it.
  const isAbout = [first.object, ...first.affects].includes(object) || first.summary.includes(object);
  return isAbout && new RegExp(names, 'i').test(JSON.stringify(answer));
}

/** Flux's own message may name what is wrong, so a right answer also has the real cause first. Some errors have just one. */
export function isRight(truth: Truth, result: Result): boolean {
  const [first] = result.diagnosis?.cases ?? [];
  const cause = first?.candidates[0]?.cause ?? `${first?.meaning} ${first?.fix}`;
  return isOnTrack(truth, result) && new RegExp(truth.cause, 'i').test(cause);
}
