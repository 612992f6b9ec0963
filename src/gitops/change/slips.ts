import type { EvidentFault } from '../../../model/world/repository.js';
import { meantFor } from '../../scenario/suggest.js';
import type { Survey } from '../assume/survey.js';
import type { Difference } from './difference.js';

const withoutDigits = (name: string): string => name.replace(/\d/g, '');

/** The name that this one just misses. Names that differ only in their digits are siblings, not slips. */
export function justMissed(name: string, known: readonly string[]): string | undefined {
  const meant = meantFor(name, known);
  return meant && withoutDigits(meant) !== withoutDigits(name) ? meant : undefined;
}

/** The faults that the change has and its base does not. */
export function newFaults(
  { base, head, changed }: Difference,
  faultsIn: (commit: Survey) => EvidentFault[],
): EvidentFault[] {
  const current = changed.size > 0 ? faultsIn(head) : [];
  const old = new Set(current.length > 0 ? faultsIn(base).map(({ explanation }) => explanation) : []);
  return current.filter(({ explanation }) => !old.has(explanation));
}
