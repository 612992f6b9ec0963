import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { bundledScenarios } from '../scripts/bundled-scenarios.js';
import {
  type Cost,
  heading,
  interleaved,
  median,
  mustBe,
  ROOT,
  resultOf,
  scratch,
  seconds,
  stuckcheck,
  target,
} from './measure.js';
import { smallestSpinRun } from './spin.js';

const ACCEPTANCE = [
  ...['ecr-token-expires', 'stale-service-account-token', 'secret-ref-stays', 'finalizer-update-owns-spec'],
  ...['helmchart-name-clash', 'secret-arrives-late', 'blocked-repository', 'frozen-watch-cache'],
  ...['healthy-helm-repository', 'healthy-image-repository'],
];
const ECR = 'scenarios/ecr-token-expires.yaml';

function timed(name: string, args: readonly string[], verdict: string, limit: number): Cost {
  const [cost] = interleaved(stuckcheck(args));
  mustBe(`the verdict of ${name}`, resultOf(cost).verdict, verdict);
  const figures = `${seconds(cost.wall)} of ${limit}, ${Math.round(cost.megabytes)} MB`;
  target(`${name}: ${figures}`, cost.wall <= limit && cost.megabytes <= 500);
  return cost;
}

export function benchAcceptance(): void {
  heading('The acceptance scenarios and their twins, from launch to exit');
  const checks = bundledScenarios()
    .filter(({ name }) => ACCEPTANCE.includes(name))
    .flatMap(({ name, file, twins }) => [
      { name, args: ['check', file], verdict: twins.length > 0 ? 'violated' : 'holds' },
      ...twins.map(({ flags }) => ({
        name: `${name} ${flags}`,
        args: ['check', file, ...flags.split(' ')],
        verdict: 'holds',
      })),
    ]);
  for (const { name, args, verdict } of checks) timed(name, args, verdict, 3);
  timed('a replay of 91 days', ['replay', 'scenarios/stale-service-account-token.yaml'], 'violated', 3);
  const bare = interleaved(...checks.map(({ args }) => stuckcheck([...args, '--no-remedies'])));
  const [typical, spin] = [median(bare.map(({ wall }) => wall)), smallestSpinRun()];
  target(`the median without remedies: ${seconds(typical)}, SPIN on two-phase(5): ${seconds(spin)}`, typical < spin);
}

export function benchOwnController(): void {
  heading('A controller of your own: examples/stale-list.ts');
  timed('the bug', ['check', 'examples/stale-list.ts', '--no-remedies'], 'violated', 1);
  timed('its twin', ['check', 'bench/stale-list-fixed.ts'], 'holds', 3);
}

/** The ECR scenario on its fixed release, with so many HelmReleases and no restart. */
function manyReleases(count: number): string {
  const { known: _, timeline, ...scenario } = parse(readFileSync(join(ROOT, ECR), 'utf8'));
  const [repository, release] = timeline[1].apply;
  const releases = Array.from({ length: count }, (_, index) => ({
    ...release,
    metadata: { ...release.metadata, name: `app-${index}` },
  }));
  const file = join(scratch, `releases-${count}.yaml`);
  const steps = [timeline[0], { at: '0s', apply: [repository, ...releases] }];
  writeFileSync(file, JSON.stringify({ ...scenario, flux: '0.31.3', timeline: steps }));
  return file;
}

/** A ConfigMap that is patched once a minute, beside a source that gives the properties something to judge. */
function manyPatches(count: number): string {
  const apply = [
    { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'a', namespace: 'default' } },
    {
      apiVersion: 'source.toolkit.fluxcd.io/v1',
      kind: 'HelmRepository',
      metadata: { name: 'charts', namespace: 'default' },
      spec: { interval: '100h', url: 'https://charts.example.com' },
    },
  ];
  const patches = Array.from({ length: count }, (_, index) => ({
    at: `${index + 1}m`,
    patch: { object: 'ConfigMap/default/a', merge: { data: { count: String(index) } } },
  }));
  const file = join(scratch, `patches-${count}.yaml`);
  writeFileSync(
    file,
    JSON.stringify({ apiVersion: 'stuckcheck/v1', kind: 'Scenario', timeline: [{ at: '0s', apply }, ...patches] }),
  );
  return file;
}

export function benchTimeline(): void {
  heading('A long timeline');
  const [short, long] = interleaved(stuckcheck(['check', manyPatches(500)]), stuckcheck(['check', manyPatches(2000)]));
  for (const cost of [short, long]) mustBe('the verdict', resultOf(cost).verdict, 'holds');
  const figures = ({ cpu, megabytes }: Cost): string => `${seconds(cpu)} in ${Math.round(megabytes)} MB`;
  const isLinear = long.cpu <= 4 * short.cpu && long.megabytes <= 4 * short.megabytes;
  target(`2,000 patches: ${figures(long)}, 500: ${figures(short)}`, isLinear);
}

export function benchScale(): void {
  heading('Scale: ecr-token-expires on Flux 0.31.3');
  timed('a restart anywhere in 24h', ['check', ECR, '--flux', '0.31.3', '--set', 'timeline.6.at=0s..24h'], 'holds', 5);
  const [few, many] = interleaved(stuckcheck(['check', manyReleases(10)]), stuckcheck(['check', manyReleases(100)]));
  for (const cost of [few, many]) mustBe('the verdict', resultOf(cost).verdict, 'holds');
  target(`100 releases: ${seconds(many.wall)}, 10: ${seconds(few.wall)}`, many.wall <= 12 * few.wall);
}

export function benchFuzz(): void {
  heading('fuzz: healthy-helm-repository');
  for (const runs of [1000, 10_000]) {
    const args = ['fuzz', 'scenarios/healthy-helm-repository.yaml', '--no-remedies', '--seed', '1'];
    const [cost] = interleaved(stuckcheck([...args, '--runs', String(runs)]));
    const { stats } = resultOf(cost);
    const rate = Math.round((1000 * (stats.runs ?? 0)) / stats.milliseconds);
    target(`${runs} runs, shrinking included: ${rate} a second, of 1000`, rate >= 1000);
  }
}
