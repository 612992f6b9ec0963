import { ALL_FLUX_KINDS } from '../../../model/flux/kinds.js';

/** The last resort for a status or a row that was pasted without its kind. */
export function kindByWording(message: string): string | undefined {
  // A later kind's message can quote that of its source, so the last match wins.
  return ALL_FLUX_KINDS.findLast(({ wording }) => wording?.test(message.slice(0, 2000)))?.kind;
}

/** Whether a log line that is not an error says that the object's work went through. */
export function reportsSuccess(message: string): boolean {
  return /^(?:stored |pulled |artifact up-to-date|no changes since|successful scan|Reconciliation finished|Applied revision|Fetched revision|Helm repository is ready|release in-sync|Latest image)|^(?!Helm (?:rollback|uninstall|test)\b).*succeeded/.test(
    message,
  );
}

/** A reconcile that finds nothing to do may leave an old failure in the status, so it proves no recovery. */
export function reportsNothingNew(message: string): boolean {
  return /up-to-date|no changes since|in-sync/.test(message);
}

/** Controllers log that they wait for another object at level info, although the object is not Ready. */
export function reportsWaiting(message: string): boolean {
  return /is not ready|do not meet ready condition|artifact not found/i.test(message);
}
