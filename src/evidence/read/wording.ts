const KIND_WORDS: readonly (readonly [RegExp, string])[] = [
  [
    /Helm (?:install|upgrade|rollback|uninstall)|HelmChart '|Release reconciliation|retries exhausted|last release/,
    'HelmRelease',
  ],
  [/chart pull error|chart with version|invalid chart reference/, 'HelmChart'],
  [/Helm repository|fetched index/, 'HelmRepository'],
  [/Applied revision|dry-run failed|kustomiz|[Hh]ealth check|Source artifact not found/, 'Kustomization'],
  [/failed to checkout|unable to clone|artifact for revision|Fetched revision/, 'GitRepository'],
  [/artifact digest|artifact for digest/, 'OCIRepository'],
  [/successful scan|scan failed/, 'ImageRepository'],
];

/** The last resort for a status or a row that was pasted without its kind. */
export function kindByWording(message: string): string | undefined {
  const start = message.slice(0, 2000);
  return KIND_WORDS.find(([words]) => words.test(start))?.[1];
}

/** Whether a log line that is not an error says that the object's work went through. */
export function reportsSuccess(message: string): boolean {
  return /^(?:stored |pulled |artifact up-to-date|no changes since|successful scan|Reconciliation finished|Applied revision|Fetched revision|Helm repository is ready|release in-sync|Latest image)|^(?!Helm (?:rollback|uninstall|test)\b).*succeeded/.test(
    message,
  );
}

/** A pass that finds nothing to do may leave an old failure in the status, so it proves no recovery. */
export function reportsNothingNew(message: string): boolean {
  return /up-to-date|no changes since|in-sync/.test(message);
}

/** Controllers log that they wait for another object at level info, although the object is not Ready. */
export function reportsWaiting(message: string): boolean {
  return /is not ready|do not meet ready condition|artifact not found/i.test(message);
}
