import { investigate } from '../../../src/diagnose/diagnosis.js';
import type { Result } from '../../../src/report/report.js';
import type { Dump, FORMS } from './dumps.js';

export const diagnosed = (dump: Dump, form: (typeof FORMS)[number], remedies: boolean): Result =>
  investigate(dump.forms[form], { name: dump.name, remedies }).result;

/** Right if the first case is not called well, is about the object at fault or the release of its chart, and names the cause. */
export function isRight({ object, cause }: Dump, { diagnosis }: Result): boolean {
  const [first] = diagnosis?.cases ?? [];
  if (!first || !['stuck', 'undecided'].includes(first.outcome)) return false;
  const { evidence: _quoted, next: _commands, ...answer } = first;
  return [first.object, ...first.affects].includes(object) && new RegExp(cause, 'i').test(JSON.stringify(answer));
}
