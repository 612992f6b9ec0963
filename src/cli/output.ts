import { writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, resolve } from 'node:path';
import type { Scenario } from '../../model/world/scenario.js';
import type { Report } from '../report/report.js';
import { neutralise, PLAIN, styleFor } from '../report/terminal.js';
import { fileError } from '../scenario/input-error.js';
import { SAVED_HEADER, statOf } from './check-outputs.js';
import { exitStatus } from './exit-status.js';
import { FORMATS } from './formats.js';
import type { ReportOptions } from './options.js';

/** A line for the user that is no part of the report. */
export function tell(text: string): void {
  process.stderr.write(`${neutralise(text)}\n`);
}

/** Writes the report where the options say, and gives the exit status. */
export async function deliver(
  report: Report,
  { format, output = '-', quiet, verbose, allowInconclusive }: ReportOptions,
): Promise<number> {
  writeOutput(
    output,
    await FORMATS[format](report, { ...(output === '-' ? styleFor(process.stdout) : PLAIN), quiet, verbose }),
  );
  if (output !== '-') {
    const { headline } = await import('../report/text-result.js');
    const { summaryLines } = await import('../report/text.js');
    const only = report.results.length === 1 ? report.results.map((result) => headline(result, PLAIN)) : [];
    for (const line of [...only, ...summaryLines(report), `Wrote the report to ${output}.`]) tell(line);
  }
  return exitStatus(report, allowInconclusive);
}

/** Saves the scenario without its secrets, and gives it as it was saved. */
export async function writeScenario(file: string, scenario: Scenario, hasPrograms = false): Promise<Scenario> {
  const { saveScenario } = await import('../scenario/save.js');
  const { withoutSecrets } = await import('../secrets/placeholders.js');
  const saved = withoutSecrets(scenario);
  writeOutput(file, SAVED_HEADER + saveScenario(saved, resolve(dirname(file))));
  tell(`Saved the scenario. To run it: stuckcheck replay ${file}${hasPrograms ? ' --allow-processes' : ''}`);
  return saved;
}

/** It is loaded on first use, as most runs write no file. */
const atomicWriter = (): typeof import('write-file-atomic') => createRequire(import.meta.url)('write-file-atomic');

/** A file is replaced whole or not at all. A pipe or a device is written to as it is. */
function writeOutput(file: string, text: string): void {
  try {
    if (file === '-') process.stdout.write(text);
    else if (statOf(file)?.isFile() === false) writeFileSync(file, text);
    else atomicWriter().sync(file, text);
  } catch (error) {
    throw fileError(error, file);
  }
}
