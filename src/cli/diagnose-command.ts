import { basename } from 'node:path';
import type { Command } from 'commander';
import type { ClusterOptions } from '../diagnose/collect/collect.js';
import { durationArgument, type ReportOptions, withReportOptions } from './options.js';

interface Options extends ReportOptions, ClusterOptions {
  readonly cluster?: boolean;
  readonly flux?: string;
  readonly timeout?: number;
  readonly remedies: boolean;
  readonly save?: string;
}

export function addDiagnoseCommand(program: Command): void {
  const command = program
    .command('diagnose')
    .description('read a pasted bug report or a cluster dump: what is stuck, and why?')
    .argument('[file...]', 'kubectl and flux output, logs and prose in any mix; - for standard input')
    .option('--cluster', 'collect the evidence from a live cluster, with read-only calls of your kubectl')
    .option('--context <name>', "with --cluster: a context other than kubectl's current one")
    .option('-n, --namespace <name>', 'with --cluster: read only this namespace')
    .option('--flux <version>', 'the release that the cluster runs, whatever the evidence says')
    .option('--timeout <duration>', 'stop trying causes after this long (default: 2m)', durationArgument)
    .option('--no-remedies', 'do not look for what gets it unstuck')
    .option('--save <file>', 'write the reconstructed case as a scenario that "replay" reproduces');
  withReportOptions(command).action(async (files: string[], options: Options) => {
    if (!options.cluster && (options.context ?? options.namespace) !== undefined)
      command.error('error: --context and --namespace need --cluster');
    if (!options.cluster && files.length === 0) command.error('error: name the files to read, or use --cluster');
    const { readText } = await import('../scenario/read-text.js');
    const { investigate } = await import('../diagnose/diagnosis.js');
    const { reportOf } = await import('../report/merge.js');
    const { deliver, tell, writeScenario } = await import('./output.js');
    const { checkOutputs } = await import('./check-outputs.js');
    checkOutputs([options.output, options.save], { files });
    const documents = [...new Set(files)].map((file) => ({
      file: file === '-' ? 'standard input' : file,
      text: readText(file),
    }));
    const { collect, withGaps } = await import('../diagnose/collect/collect.js');
    const live = options.cluster ? await collect(options) : undefined;
    (await import('../runner/optimiser.js')).optimiseOnlyHotCode();
    const name = [...(live ? [live.context] : []), ...documents.map(({ file }) => basename(file))].join(', ');
    const { result, scenario } = investigate([...(live?.documents ?? []), ...documents], { ...options, name });
    process.exitCode = await deliver(reportOf([live ? withGaps(result, live) : result]), options);
    if (options.save === undefined) return;
    if (scenario) await writeScenario(options.save, scenario);
    else tell('Nothing was saved: there is no case to reconstruct.');
  });
}
