import { InputError } from '../scenario/input-error.js';
import { readText } from '../scenario/read-text.js';
import { type Report, reportSchema } from './report.js';

const MAX_REPORT_BYTES = 256 * 1024 * 1024;

/** @throws InputError */
export function readReport(file: string): Report {
  const value = parseJson(readText(file, MAX_REPORT_BYTES), file);
  const [issue] = reportSchema.safeParse(value).error?.issues ?? [];
  if (issue) throw new InputError(`is not a report: ${issue.path.join('.') || 'its top'}: ${issue.message}`, { file });
  // Zod's copy has its keys in another order, and lacks those that a later version of stuckcheck adds.
  return value as Report;
}

function parseJson(text: string, file: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    const [, position] = /at position (\d+)/.exec(String(error)) ?? [];
    const line = position === undefined ? undefined : text.slice(0, Number(position)).split('\n').length;
    throw new InputError('is not whole JSON; write reports with --format json', { file, line });
  }
}
