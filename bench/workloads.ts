import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import type { Result } from '../src/report/report.js';
import {
  type Cost,
  heading,
  interleaved,
  isAsked,
  mustBe,
  once,
  ROOT,
  resultOf,
  scratch,
  seconds,
  target,
} from './measure.js';
import { RELEASED, releasedCheckout } from './released.js';
import { chainOf, releasesUnderWait } from './shapes.js';

interface Row {
  /** A command, an input in bench/workloads, and options. */
  readonly line: string;
  readonly verdict: Result['verdict'];
  /** How many times as fast as the released commit it is to be. */
  readonly times: number;
}

const MOST_MEGABYTES = 1024;
/** What is quick already may get a fifth slower. */
const NO_SLOWER = 1 / 1.2;
const FIGHT = 'scenarios/helm-release-name-shared.yaml';
const FUZZ = '--set disturb=[] --faults 1 --seed 1';

const holds = (line: string, times = NO_SLOWER): Row => ({ line, verdict: 'holds', times });

const UNDER_FAULTS: readonly Row[] = [
  holds('check healthy-image-repository.yaml --faults 1 --interruptions all', 3),
  holds('check healthy-image-repository.yaml --faults 1 --interruptions 1', 8),
  holds('check release-with-retries.yaml --faults 1 --interruptions 1', 3),
  holds('check operator.ts --faults 1 --interruptions 1', 8),
  { line: 'check healthy-installation.yaml --faults 1', verdict: 'violated', times: 10 },
  { line: 'check wait-8-releases/clusters/prod --faults 1', verdict: 'violated', times: 10 },
];

const QUICK: readonly Row[] = [
  ...[0, 1, 2].map((faults) => holds(`check healthy-helm-repository.yaml --faults ${faults}`)),
  ...['healthy-image-repository.yaml', 'release-with-retries.yaml', 'operator.ts', 'healthy-installation.yaml'].map(
    (input) => holds(`check ${input}`),
  ),
  holds('check wait-8-releases/clusters/prod'),
  holds('check repository-50/clusters/production'),
  holds(`fuzz healthy-helm-repository.yaml ${FUZZ} --runs 1000`, 2),
  holds(`fuzz healthy-image-repository.yaml ${FUZZ} --runs 500`, 2),
];

function running(checkout: string, args: readonly string[], env?: Record<string, string>): () => Cost {
  const command = [join(checkout, 'dist', 'cli.js'), ...args, '--no-remedies', '--workers', '0', '--format', 'json'];
  return () => once([process.execPath, ...command], { cwd: join(checkout, 'bench', 'workloads'), env });
}

const figures = (cost: Cost): string =>
  `${resultOf(cost).verdict} in ${seconds(cost.cpu)} and ${Math.round(cost.megabytes)} MB`;

function besideReleased({ line, verdict, times }: Row): void {
  if (!isAsked(line)) return;
  // The released commit searched every order, and has no option for fewer.
  const older = line.replace(/ --interruptions \S+/, '');
  const [own, released] = interleaved(running(ROOT, line.split(' ')), running(releasedCheckout(), older.split(' ')));
  mustBe(`the verdict of ${line}`, resultOf(own).verdict, verdict);
  const ratio = released.cpu / own.cpu;
  target(
    `${line}: ${figures(own)}; ${RELEASED}: ${figures(released)}; ${ratio.toFixed(1)} times, of ${times.toFixed(1)}`,
    ratio >= times && own.megabytes <= MOST_MEGABYTES,
  );
}

/** The larger work may cost so many times as much as the smaller. */
function growth(name: string, most: number, commands: () => [smaller: string[], larger: string[]]): void {
  if (!isAsked(name)) return;
  const [smaller, larger] = commands();
  const [small, large] = interleaved(running(ROOT, smaller), running(ROOT, larger));
  mustBe(`the verdict of the smaller of ${name}`, resultOf(small).verdict, 'holds');
  const ratio = large.cpu / small.cpu;
  target(
    `${name}: ${figures(large)}, against ${seconds(small.cpu)}; ${ratio.toFixed(1)} times, of at most ${most}`,
    ratio <= most && resultOf(large).verdict !== 'inconclusive' && large.megabytes <= MOST_MEGABYTES,
  );
}

/** Against the time in which the released commit gives up on an operator with one controller. */
function realSizeOperator(): void {
  const name = 'the operator of real size, with a fault and one interruption';
  if (!isAsked(name)) return;
  const [proof, leak, released] = interleaved(
    running(ROOT, ['check', 'real-size-operator.ts', '--interruptions', '1']),
    running(ROOT, ['check', join(ROOT, 'examples', 'database-operator.ts'), '--interruptions', '1']),
    running(releasedCheckout(), ['check', 'operator.ts', '--faults', '1']),
  );
  mustBe(`the verdict of ${name}`, resultOf(proof).verdict, 'holds');
  mustBe('the finding of its planted leak', resultOf(leak).findings[0]?.property, 'no-leaked-resource');
  const beside = `${RELEASED} on operator.ts: ${figures(released)}`;
  target(`${name}: ${figures(proof)}; ${beside}`, proof.cpu <= released.cpu && proof.megabytes <= MOST_MEGABYTES);
  target(`the leak planted in it: ${figures(leak)}, of ${seconds(released.cpu / 10)}`, leak.cpu <= released.cpu / 10);
}

const withOneFault = (folder: string): [string[], string[]] => [
  ['check', folder],
  ['check', folder, '--faults', '1'],
];

/** Before Flux 0.31, helm-controller keeps a token that lasts a year. */
function fightForAYear(): void {
  const name = 'two releases that fight, with a token that expires in a year';
  if (!isAsked(name)) return;
  const { known: _, timeline, ...scenario } = parse(readFileSync(join(ROOT, FIGHT), 'utf8'));
  const file = join(scratch, 'fight.yaml');
  const steps = timeline.filter((step: object) => !('expect' in step));
  writeFileSync(file, JSON.stringify({ ...scenario, flux: '0.30.2', timeline: steps }));
  const [cost] = interleaved(running(ROOT, ['check', file]));
  mustBe(`the verdict of ${name}`, resultOf(cost).verdict, 'violated');
  target(`${name}: ${figures(cost)}, of 15 s`, cost.cpu <= 15);
}

function livenessBesideSpin(n: number): void {
  const name = `two-phase-live.ts, N = ${n}`;
  if (!isAsked(name)) return;
  const script = `spin -DN=${n} -a "$0" && gcc -O2 -DNOREDUCE -o pan pan.c && ./pan -a -n -w20`;
  const [own, released, spin] = interleaved(
    running(ROOT, ['check', 'two-phase-live.ts'], { N: String(n) }),
    running(releasedCheckout(), ['check', 'two-phase-live.ts'], { N: String(n) }),
    () => once(['sh', '-c', script, join(ROOT, 'bench', 'promela', 'two-phase-live.pml')], { cwd: scratch }),
  );
  mustBe(`the verdict of ${name}`, resultOf(own).verdict, 'holds');
  mustBe(`the count for ${name}`, resultOf(own).stats.states, 4 ** n + 6 ** n + 2 ** n);
  mustBe(`SPIN's errors for ${name}`, /errors: (\d+)/.exec(spin.output)?.[1], '0');
  const beside = `SPIN with its compile: ${seconds(spin.cpu)}; ${(spin.cpu / own.cpu).toFixed(1)} times, of 1.0`;
  target(`${name}: ${figures(own)}; ${RELEASED}: ${figures(released)}; ${beside}`, own.cpu < spin.cpu);
}

export function benchWorkloads(): void {
  heading(`Real work under faults, beside commit ${RELEASED} (CPU seconds)`);
  for (const row of UNDER_FAULTS) besideReleased(row);
  realSizeOperator();
  growth('repository-50 with a fault, and without', 10, () => withOneFault('repository-50/clusters/production'));
  const retries = { remediation: { retries: -1 } };
  growth('eight releases that retry, with a fault and without', 10, () =>
    withOneFault(releasesUnderWait(8, { install: retries, upgrade: retries })),
  );
  heading('Liveness, beside SPIN');
  for (const n of [6, 7]) livenessBesideSpin(n);
  heading('Size and time');
  for (const [name, shape] of [
    ['a dependsOn chain', chainOf],
    ['releases under one wait', releasesUnderWait],
  ] as const) {
    growth(`${name}, 100 and 10`, 15, () => [
      ['check', shape(10)],
      ['check', shape(100)],
    ]);
  }
  fightForAYear();
  heading(`Quick work, beside commit ${RELEASED}`);
  for (const row of QUICK) besideReleased(row);
}
