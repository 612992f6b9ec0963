import { findRelease } from '../../model/flux/releases.js';
import type { Scenario } from '../../model/world/scenario.js';
import { analyse } from '../analysis/analyse.js';
import { diagnoseDocuments } from '../diagnose/diagnosis.js';
import type { Document } from '../diagnose/read/read-evidence.js';
import type { Simulator } from '../diagnose/rebuild/run.js';
import { watch } from '../diagnose/watch.js';
import { MINUTE } from '../engine/duration.js';
import type { Result } from '../report/report.js';
import { InputError } from '../scenario/input-error.js';

export interface DiagnoseOptions {
  /** The release that the cluster runs, whatever the evidence says. */
  readonly flux?: string | undefined;
  /** Milliseconds after which no further cause is tried. Default: two minutes. */
  readonly timeout?: number | undefined;
  /** Whether to look for what gets it unstuck. Default: true. */
  readonly remedies?: boolean | undefined;
}

const DEFAULT_TIMEOUT = 2 * MINUTE;

/** The diagnosis, and the likeliest reconstruction of its first case. */
export function investigate(
  documents: readonly Document[],
  { flux, timeout = DEFAULT_TIMEOUT, remedies = true, name = 'evidence' }: DiagnoseOptions & { readonly name?: string },
): { result: Result; scenario: Scenario | undefined } {
  const release = flux === undefined ? undefined : findRelease(flux);
  if (flux !== undefined && !release)
    throw new InputError(`"${flux}" is not a modelled release of Flux`, { file: '--flux' });
  const simulator: Simulator = {
    watch,
    judge: (scenario, options) => analyse(scenario, 'replay', { ...options, timeout }).result,
  };
  return diagnoseDocuments(documents, { name, simulator, release, remedies, timeout });
}

/** What a pasted bug report or a cluster dump shows to be stuck, and why. */
export async function diagnose(evidence: string, options: DiagnoseOptions = {}): Promise<Result> {
  return investigate([{ file: 'evidence', text: evidence }], options).result;
}
