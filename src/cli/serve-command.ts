import { once } from 'node:events';
import type { Command } from 'commander';
import type { ClusterContents } from '../serve/cluster-at.js';
import { durationArgument, repeated, wholeNumber } from './options.js';

interface ServeFlags {
  readonly at?: number;
  readonly kubeconfig: string;
  readonly port?: number;
  readonly flux?: string;
  readonly set?: readonly string[];
}

async function contentsOf(file: string | undefined, { at, flux, set }: ServeFlags): Promise<ClusterContents> {
  const { InputError } = await import('../scenario/input-error.js');
  if (file === undefined) {
    if (flux !== undefined || set) throw new InputError('--flux and --set need a scenario');
    return { crds: [], objects: [] };
  }
  const { loadScenario } = await import('../scenario/load.js');
  const { clusterAt } = await import('../serve/cluster-at.js');
  const scenario = loadScenario(file, { flux, set });
  if (scenario.modules?.length) throw new InputError('serve does not run scenarios that have modules', { file });
  return clusterAt(scenario, at ?? 0);
}

export function addServeCommand(program: Command): void {
  program
    .command('serve')
    .description("serve the model's API server on loopback, to look at a scenario's cluster with kubectl or flux")
    .argument('[scenario]', 'without one, the cluster is empty')
    .requiredOption('--kubeconfig <file>', 'write the address and the token here')
    .option('--at <time>', 'replay the scenario up to this time (default: 0s)', durationArgument)
    .option('--port <n>', 'listen on this port (default: any that is free)', wholeNumber(0, 65_535))
    .option('--flux <version>', 'run on this release of Flux')
    .option('--set <key.path=value>', 'change the scenario, as in timeline.1.every=20m; repeatable', repeated)
    .action(async (file: string | undefined, flags: ServeFlags) => {
      const { serve } = await import('../serve/serve.js');
      const { kubeconfig, port } = flags;
      const serving = await serve({ ...(await contentsOf(file, flags)), kubeconfig, port });
      const stopped = Promise.race(['SIGINT', 'SIGTERM'].map((signal) => once(process, signal)));
      const lines = [
        `Serving on ${serving.url}. Flux's controllers do not run here. Ctrl-C stops it.`,
        `  kubectl --kubeconfig ${/^[\w./-]+$/.test(kubeconfig) ? kubeconfig : JSON.stringify(kubeconfig)} api-resources`,
      ];
      process.stdout.write(`${lines.join('\n')}\n`);
      await stopped;
      await serving.close();
    });
}
