import { delimiter, dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { findRelease } from '../../../model/flux/releases.js';
import type { Scenario } from '../../../model/world/scenario.js';
import type { Collected } from '../../../src/diagnose/collect/cluster-reader.js';
import { collect } from '../../../src/diagnose/collect/collect.js';
import { SECOND } from '../../../src/engine/duration.js';
import { eventually, requireProgram } from '../../live/real-server.js';
import type { Cluster } from '../cluster/cluster.js';
import { violations } from '../judge/verdict.js';
import { output } from '../remotes/archives.js';
import { runForReal } from '../run/run.js';
import type { Stage } from '../run/stage.js';
import type { Subject } from '../subjects.js';
import type { Dump } from './dumps.js';

export const STAGGER = 2 * SECOND;
/** By then each scenario is stuck. */
export const STUCK_AT = 75 * SECOND;
const DUMPING = 60 * SECOND;
/** Longer than the scenarios' intervals. */
const ONE_ROUND = 40 * SECOND;
const LOG_LINES = 60;
const PREFIX = /z\d+z-/g;

/** The objects that a repeating patch has lately had to change back. The usual verdict leaves them out. */
export function fights(stage: Stage): string[] {
  const patched = stage.scenario.timeline.flatMap(({ every, action }) =>
    every && action.type === 'patch' ? [stage.plain(action.object)] : [],
  );
  return [...stage.history.versions].flatMap(([key, versions]) => {
    const lately = versions.filter(({ at }) => at > stage.now - ONE_ROUND);
    return patched.includes(stage.plain(key)) && lately.length > 1 ? [`${stage.plain(key)} is fought over`] : [];
  });
}

/** Voids the run unless something is stuck shortly before `STUCK_AT`. */
export async function requireStuck(stage: Stage): Promise<void> {
  for (; stage.now < STUCK_AT && !stage.isOver; await sleep(2 * SECOND)) {
    const isLate = stage.now > STUCK_AT - 15 * SECOND;
    if (isLate && [...fights(stage), ...(await violations(stage, { from: 0, to: stage.now }))].length > 0) return;
  }
  stage.faults.push('it was not stuck');
}

/** The controllers run outside the cluster, so these Deployments only show their versions. */
async function showControllers({ api, controllers }: Cluster, flux: string): Promise<Collected> {
  const versions = Object.entries(findRelease(flux)?.controllers ?? {}).filter(([name]) => controllers.has(name));
  await api.create({ apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'flux-system' } });
  for (const [name, version] of versions) {
    const labels = { app: name, 'app.kubernetes.io/part-of': 'flux' };
    const containers = [{ name: 'manager', image: `ghcr.io/fluxcd/${name}:v${version}` }];
    const spec = { selector: { matchLabels: labels }, template: { metadata: { labels }, spec: { containers } } };
    await api.create({
      apiVersion: 'apps/v1',
      kind: 'Deployment',
      metadata: { name, namespace: 'flux-system', labels },
      spec,
    });
    const conditions = [
      { type: 'Available', status: 'True' },
      { type: 'Progressing', status: 'True', reason: 'NewReplicaSetAvailable' },
    ];
    const status = {
      observedGeneration: 1,
      replicas: 1,
      updatedReplicas: 1,
      readyReplicas: 1,
      availableReplicas: 1,
      conditions,
    };
    await api.send('PATCH', `Deployment.apps/flux-system/${name}`, {
      body: { status },
      subresource: 'status',
      patch: 'merge-patch+json',
    });
  }
  return {
    file: 'version.txt',
    text: `$ flux version\n${versions.map(([name, version]) => `${name}: v${version}\n`).join('')}`,
  };
}

async function run(cluster: Cluster, file: string, program: string, command: string): Promise<Collected> {
  const access = [`--kubeconfig=${cluster.kubeconfig}`, `--cache-dir=${join(cluster.folder, 'kubectl')}`];
  return {
    file,
    text: `$ ${program} ${command}\n${await output(requireProgram(program), [...command.split(' '), ...access])}`,
  };
}

/** All timelines share one cluster. This keeps one's own rows and items, and those that are nobody's. */
function partOf(stage: Stage, { file, text }: Collected): Collected[] {
  const isOwn = (part: string): boolean =>
    (part.match(PREFIX) ?? []).every((prefix) => prefix === stage.isolation.prefix);
  if (!isOwn(file)) return [];
  const [, head = '', json] = /^(\$ .*\n)?(\{\n[\s\S]*)/.exec(text) ?? [];
  const own = (): string => {
    if (!json)
      return text
        .split(text.includes('\nitems:\n') ? /^(?=- |kind: List)/m : /^(?![ \t])/m)
        .filter(isOwn)
        .join('');
    const list = JSON.parse(json);
    const items = list.items.filter((item: object) => isOwn(JSON.stringify(item)));
    return `${head}${JSON.stringify({ ...list, items }, null, 1)}\n`;
  };
  // A table keeps neither the width of another's long message, nor a heading with no rows.
  const trimmed = own()
    .replace(/(?<! ) +\t?$/gm, '')
    .replace(/^NAMESPACE *\t.*\n(\n|$(?![\s\S]))/gm, '');
  return [{ file: stage.plain(file), text: stage.plain(trimmed).replaceAll(stage.cluster.folder, '/tmp') }];
}

function watchLogs(stage: Stage): () => Collected[] {
  const logs = [...stage.leases].map(([name, { controller }]) => {
    const lines: string[] = [];
    controller.readers.add((line) => line.includes(stage.isolation.prefix) && lines.push(`${line}\n`));
    return { file: `${name}.log`, lines };
  });
  return () => logs.map(({ file, lines }) => ({ file, text: lines.slice(-LOG_LINES).join('') }));
}

/** Runs the scenarios on the real controllers until all are stuck, and dumps each. */
export async function dumpClusters(cluster: Cluster, subjects: readonly Subject[], flux: string): Promise<Dump[]> {
  const PATH = [dirname(requireProgram('kubectl')), process.env.PATH].join(delimiter);
  Object.assign(process.env, { PATH, KUBECONFIG: cluster.kubeconfig, KUBECACHEDIR: join(cluster.folder, 'kubectl') });
  const version = await showControllers(cluster, flux);
  const staged: { scenario: Scenario; stage: Stage; logs: () => Collected[] }[] = [];
  const runs = subjects.map(async (subject, index) => {
    await sleep(index * STAGGER);
    const [scenario, end] = [subject.read(), (subjects.length - index) * STAGGER + STUCK_AT + DUMPING];
    const { faults } = await runForReal(cluster, scenario, end, (stage) => {
      staged.push({ scenario, stage, logs: watchLogs(stage) });
      stage.beside(requireStuck(stage));
    });
    if (faults.length > 0) console.log(`void ${scenario.name}: ${faults.join('; ')}`);
  });
  const areStuck = async (): Promise<boolean> =>
    staged.length === subjects.length && staged.every(({ stage }) => stage.now > STUCK_AT);
  await Promise.race([Promise.all(runs), eventually('the scenarios to be stuck', areStuck, 600)]);
  const kinds = cluster.fluxKinds.map((kind) => kind.toLowerCase()).join();
  const table = await run(cluster, 'flux-get.txt', 'flux', 'get all -A');
  const objects = await run(cluster, 'objects.yaml', 'kubectl', `get ${kinds} -A -o yaml`);
  const logs = staged.map((each) => each.logs());
  const collected = await collect({});
  console.log(collected.notes.join('\n'));
  const dumps = staged.map(({ scenario, stage }, index) => {
    const own = (...documents: readonly Collected[]): Collected[] => documents.flatMap((each) => partOf(stage, each));
    // There is no kubelet to serve the logs, so they are added here.
    const log = logs[index] ?? [];
    const forms = {
      table: own(version, table),
      files: own(version, table, objects, ...log),
      cluster: own(...collected.documents, ...log),
    };
    return { name: scenario.name, forms };
  });
  await Promise.all(runs);
  return dumps.sort((a, b) => (a.name < b.name ? -1 : 1));
}
