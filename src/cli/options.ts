import { type Command, InvalidArgumentError, Option } from 'commander';
import { parseDuration } from '../engine/duration.js';
import type { Limits, Overrides, Share } from '../runner/run-subject.js';
import { FORMATS, type Format } from './formats.js';

const MAX_SHARDS = 10_000;

export interface ReportOptions {
  readonly format: Format;
  readonly output?: string;
  readonly quiet?: boolean;
  readonly verbose?: boolean;
  readonly allowInconclusive?: boolean;
}

/** The options of every command that ends in a report. */
export function withReportOptions(command: Command): Command {
  return command
    .addOption(new Option('--format <format>', "the report's format").choices(Object.keys(FORMATS)).default('text'))
    .option('--output <file>', 'write the report to a file')
    .option('--quiet', 'in text, give one line to each result that holds or is known')
    .option('--verbose', 'in text, show all findings, runs and assumptions')
    .option('--allow-inconclusive', 'exit with 0, not 3, if the answer is inconclusive');
}

export function wholeNumber(least: number, most: number = Number.MAX_SAFE_INTEGER): (text: string) => number {
  return (text) => {
    const value = /^-?\d+(_\d+)*(e\d+)?$/.test(text) ? Number(text.replaceAll('_', '')) : Number.NaN;
    if (value >= least && value <= most) return value;
    const range = most === Number.MAX_SAFE_INTEGER ? `of ${least} or more` : `from ${least} to ${most}`;
    throw new InvalidArgumentError(`It must be a whole number ${range}.`);
  };
}

export function countOrAll(text: string): number | 'all' {
  if (text === 'all') return text;
  if (/^\d{1,9}$/.test(text)) return Number(text);
  throw new InvalidArgumentError('It must be a whole number of 0 or more, or "all".');
}

export function durationArgument(text: string): number {
  const milliseconds = parseDuration(text);
  if (milliseconds === undefined) throw new InvalidArgumentError('It must be a duration such as 30s or 1h30m.');
  return milliseconds;
}

export function share(text: string): Share {
  const [index = 0, count = 0] = /^\d+\/\d+$/.test(text) ? text.split('/').map(Number) : [];
  if (index >= 1 && index <= count && count <= MAX_SHARDS) return { index, count };
  throw new InvalidArgumentError(`It must be I/N, such as 1/4, with I from 1 to N and N at most ${MAX_SHARDS}.`);
}

export function repeated(value: string, earlier: readonly string[] = []): string[] {
  return [...earlier, value];
}

export interface RunOptions extends ReportOptions, Overrides, Limits {
  readonly shard?: Share;
  readonly save?: string;
}
