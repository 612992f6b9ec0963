import type { Command } from 'commander';
import { type ReportOptions, withReportOptions } from './options.js';

export function addMergeCommand(program: Command): void {
  const command = program
    .command('merge')
    .description("join the shards' reports into one; a missing shard makes it inconclusive")
    .argument('<report...>', 'reports written with --format json');
  withReportOptions(command).action(async (files: string[], options: ReportOptions) => {
    const { readReport } = await import('../report/json-read.js');
    const { mergeReports, withFile } = await import('../report/merge.js');
    const { deliver } = await import('./output.js');
    const { checkOutputs } = await import('./check-outputs.js');
    const report = mergeReports(files.map((file) => ({ file, report: readReport(file) })));
    checkOutputs([options.output], { files });
    const results = report.results.map((result) => withFile(result, files[0]));
    process.exitCode = await deliver({ ...report, results }, options);
  });
}
