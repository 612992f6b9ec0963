import { displayKey } from '../../model/kubernetes/object.js';
import type { Scenario } from '../../model/world/scenario.js';
import type { Analysis, AnalysisOptions, RunMode } from '../analysis/options.js';
import { ResultBuilder } from '../analysis/result-builder.js';
import type { Code } from '../custom/own-code.js';
import { formatDuration } from '../engine/duration.js';
import type { Result } from '../report/report.js';
import { Masker } from '../secrets/masker.js';
import { agendaOf, MOST_REPEATS } from './agenda.js';
import { withShortLines } from './findings.js';
import { Guardian } from './guardian.js';
import { type ProgramCase, ProgramInvestigation } from './investigation.js';
import { Properties } from './judge.js';
import { canSeeLoad } from './process-tree.js';
import { refuseUnsupported } from './supported.js';
import { DEFAULT_QUIET, PATIENCE } from './waiting.js';

const LONGEST_TIMER_MS = 2 ** 31 - 1;

function remarksOn({ timeline }: Scenario): string[] {
  return [
    !canSeeLoad() &&
      'this system does not show whether a program waits for a core, so a busy machine can make it seem quiet',
    agendaOf(timeline).isShortened && `a step repeats at most ${MOST_REPEATS} times between two others`,
    timeline.some(({ latest }) => latest !== undefined) && 'a step with a window is taken at the start of it',
  ].filter((remark) => remark !== false);
}

/** Replays or fuzzes a scenario that has real programs. No process is left when it settles. */
export async function analysePrograms(
  scenario: Scenario,
  code: Code | undefined,
  mode: RunMode,
  options: AnalysisOptions,
): Promise<Analysis> {
  const programs = [...(scenario.processes ?? []), ...(code?.processes ?? [])];
  const masker = new Masker({ ...scenario, processes: programs });
  const stop = new AbortController();
  try {
    refuseUnsupported(scenario, programs, code, mode, options);
  } catch (error) {
    throw masker.maskError(error);
  }
  const { quiet = DEFAULT_QUIET, name } = scenario;
  const properties = new Properties(scenario, code, mode === 'fuzz' || Boolean(scenario.inject?.length));
  const known = scenario.known.map(({ property, object }) => ({ property, object: object && displayKey(object) }));
  const results = new ResultBuilder<ProgramCase>({ name, mode, flux: null }, properties.all, known);
  results.bounds.time = `a step follows ${formatDuration(quiet)} of quiet, and a violation must outlast ${formatDuration(PATIENCE * quiet)} of it; what a program does later is not seen`;
  for (const remark of remarksOn(scenario)) results.notes.add(remark);
  const report = (finished: boolean): Result => withShortLines(masker.mask(results.build(finished)));
  const guardian = new Guardian();
  const setting = { scenario, programs, properties, guardian, masker, quiet, signal: stop.signal };
  const investigation = new ProgramInvestigation(setting, results, options, () =>
    options.onResult?.(report(false), false),
  );
  const late = new Error('the time limit was reached');
  const timer = setTimeout(() => stop.abort(late), Math.min(options.timeout ?? LONGEST_TIMER_MS, LONGEST_TIMER_MS));
  try {
    await (mode === 'fuzz' ? investigation.fuzz() : investigation.replay());
  } catch (error) {
    if (error !== late) throw masker.maskError(error);
    results.inconclusiveReasons.add(late.message);
  } finally {
    clearTimeout(timer);
    stop.abort(late);
    await investigation.finish();
    guardian.close();
  }
  const result = report(true);
  options.onResult?.(result, true);
  const faults = results.first?.faults;
  return {
    result,
    properties: properties.all.map((property) => property.name),
    reproduction: faults && { ...scenario, inject: faults.length > 0 ? faults : undefined },
  };
}
