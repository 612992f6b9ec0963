import { accessSync, constants, realpathSync, renameSync, rmSync, type Stats, statSync, writeFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import type { Scenario } from '../../model/world/scenario.js';
import type { Report } from '../report/report.js';
import { neutralise, PLAIN, styleFor } from '../report/terminal.js';
import { fileError, InputError } from '../scenario/input-error.js';
import { exitStatus } from './exit-status.js';
import { FORMATS } from './formats.js';
import type { ReportOptions } from './options.js';

/** A line for the user that is no part of the report. */
export function tell(text: string): void {
  process.stderr.write(`${neutralise(text)}\n`);
}

/** Says before a long run that its output could not be written, or would replace its input. */
export function checkOutputs(outputs: readonly (string | undefined)[], inputs: readonly (string | undefined)[]): void {
  const files = outputs.filter((file): file is string => file !== undefined && file !== '-');
  for (const [position, file] of files.entries()) {
    const existing = statOf(file);
    if (existing?.isDirectory()) throw new InputError('is a folder, not a file', { file });
    if (existing?.isFile() && inputs.some((input) => input !== undefined && isSame(existing, statOf(input)))) {
      throw new InputError('is an input of this run, and is not overwritten; choose another name', { file });
    }
    if (files.slice(0, position).some((other) => resolve(other) === resolve(file))) {
      throw new InputError('is named for two outputs', { file });
    }
    try {
      accessSync(existing ? file : dirname(file), constants.W_OK);
    } catch (error) {
      throw fileError(error, existing ? file : dirname(file));
    }
  }
}

function statOf(file: string): Stats | undefined {
  try {
    return statSync(file);
  } catch {
    return undefined;
  }
}

function isSame(a: Stats, b: Stats | undefined): boolean {
  return a.ino === b?.ino && a.dev === b.dev;
}

/** Writes the report where the options say, and gives the exit status. */
export async function deliver(
  report: Report,
  { format, output = '-', quiet, allowInconclusive }: ReportOptions,
): Promise<number> {
  writeOutput(output, await FORMATS[format](report, { ...(output === '-' ? styleFor(process.stdout) : PLAIN), quiet }));
  if (output !== '-') {
    const { headline } = await import('../report/text-result.js');
    const { summaryLines } = await import('../report/text.js');
    const only = report.results.length === 1 ? report.results.map((result) => headline(result, PLAIN)) : [];
    for (const line of [...only, ...summaryLines(report), `Wrote the report to ${output}.`]) tell(line);
  }
  return exitStatus(report, allowInconclusive);
}

export async function writeScenario(file: string, scenario: Scenario): Promise<void> {
  const { saveScenario } = await import('../scenario/save.js');
  const { withoutSecrets } = await import('../secrets/placeholders.js');
  writeOutput(file, saveScenario(withoutSecrets(scenario), resolve(dirname(file))));
  tell(`Saved the scenario. To run it: stuckcheck replay ${file}`);
}

/** A file is replaced whole or not at all. A pipe or a device is written to as it is. */
function writeOutput(file: string, text: string): void {
  const existing = statOf(file);
  try {
    if (file === '-') process.stdout.write(text);
    else if (existing && !existing.isFile()) writeFileSync(file, text);
    else replaceFile(existing ? realpathSync(file) : file, text, existing?.mode);
  } catch (error) {
    throw fileError(error, file);
  }
}

function replaceFile(file: string, text: string, mode: number | undefined): void {
  const draft = `${file}.${process.pid}.tmp`;
  try {
    writeFileSync(draft, text, { flag: 'wx', mode });
    renameSync(draft, file);
  } finally {
    rmSync(draft, { force: true });
  }
}
