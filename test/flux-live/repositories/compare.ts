import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import pLimit from 'p-limit';
import type { Cluster } from '../cluster/cluster.js';
import type { Model } from '../model/model.js';
import { GitHost } from '../remotes/git.js';
import { Port } from '../remotes/port.js';
import { type App, CLUSTER, drawRepositories, treeOf } from './draw.js';
import { landForReal } from './for-real.js';
import { differencesBetween } from './landing.js';

interface Options {
  readonly flux: string;
  readonly seed: number;
  readonly out: string;
  readonly variations?: RegExp;
  readonly keep?: boolean;
}

type Outcome = 'agrees' | 'differs' | 'VERDICT DIFFERS' | 'void';

const AT_ONCE = 20;

/** Draws repositories, and gives the same files to the real controllers and to `check`. True if all agree. */
export async function compareRepositories(
  count: number,
  cluster: Cluster,
  model: Model,
  options: Options,
): Promise<boolean> {
  for (const name of ['source-controller', 'kustomize-controller']) await cluster.controllers.lease(name, [], false);
  const inTurn = pLimit(1);
  const hosts = new Map<string, GitHost>();
  const port = await Port.open(cluster.tls, async (request) => {
    const host = hosts.get(request.url.pathname.split('/')[1] ?? '');
    return host ? host.answer(request) : { status: 404 };
  });
  const compare = async (apps: readonly App[], index: number): Promise<{ outcome: Outcome; holds?: boolean }> => {
    const name = `r${options.seed}n${index + 1}`;
    const url = `http://${port.address}/${name}`;
    const head = { number: 1, files: {}, tree: treeOf(apps, name, url) };
    hosts.set(
      name,
      new GitHost(
        { head, commits: [head], branches: ['main'], editions: [], spec: {}, tags: new Map(), assumedTags: [] },
        cluster.folder,
      ),
    );
    const folder = join(options.out, name);
    for (const [path, text] of Object.entries(head.tree)) {
      mkdirSync(dirname(join(folder, path)), { recursive: true });
      writeFileSync(join(folder, path), text);
    }
    const title = `${name} (${apps.map(({ shape, variations }) => [shape, ...variations].join(' ')).join('; ')})`;
    try {
      const real = await landForReal(cluster.api, name, url);
      const modelled = await inTurn(() => model.ask('checkRepository', join(folder, CLUSTER), options.flux));
      const differences = differencesBetween(modelled, real);
      const outcome =
        modelled.verdict !== real.verdict ? 'VERDICT DIFFERS' : differences.length > 0 ? 'differs' : 'agrees';
      console.log(
        `${outcome} ${title}: ${modelled.verdict}${modelled.verdict === real.verdict ? '' : `; expected ${real.verdict}`}`,
      );
      const said = [
        ...modelled.messages.map((text) => `model: ${text}`),
        ...real.messages.map((text) => `real: ${text}`),
      ];
      if (outcome !== 'agrees') for (const line of [...differences, ...said]) console.log(`  ${line}`);
      else if (!options.keep) rmSync(folder, { recursive: true });
      return { outcome, holds: real.verdict === 'holds' };
    } catch (error) {
      console.log(`void ${title}: ${error}`);
      return { outcome: 'void' };
    }
  };
  const results = await pLimit(AT_ONCE).map(drawRepositories(count, options.seed, options.variations), compare);
  const counted = (...outcomes: Outcome[]): number =>
    results.filter(({ outcome }) => outcomes.includes(outcome)).length;
  const healthy = results.filter(({ holds }) => holds).length;
  console.log(
    `${count} repositories, ${healthy} of them healthy: ${counted('agrees', 'differs')} have the same verdict, ` +
      `${counted('agrees')} agree in everything, ${counted('void')} are void.`,
  );
  return counted('agrees') === count;
}
