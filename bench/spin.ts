import { join } from 'node:path';
import {
  type Cost,
  heading,
  interleaved,
  mustBe,
  once,
  ROOT,
  resultOf,
  scratch,
  seconds,
  stuckcheck,
  target,
} from './measure.js';

interface Benchmark {
  readonly name: string;
  readonly promela: string;
  readonly n: number;
  readonly states: number;
  /** The faster of SPIN's two searches on this model. */
  readonly flags: string;
}

const twoPhase = (n: number): Benchmark => ({
  name: 'two-phase',
  promela: 'twophase',
  n,
  states: 4 ** n + 6 ** n + 2 ** n,
  flags: '',
});
const controller = (n: number, states: number): Benchmark => ({
  name: 'controller',
  promela: 'controller',
  n,
  states,
  flags: '-DBFS',
});

const BENCHMARKS = [twoPhase(7), twoPhase(8), twoPhase(9), controller(3, 191_808), controller(4, 4_167_936)];

function compile({ promela, n, flags }: Benchmark): Cost {
  const script = `spin -DN=${n} -a "$0" && gcc -O2 -DSAFETY -DNOREDUCE -DNOFAIR ${flags} -o pan pan.c`;
  return once(['sh', '-c', script, join(ROOT, 'bench', 'promela', `${promela}.pml`)], { cwd: scratch });
}

/** With its table sized in advance. */
const pan = ({ states }: Benchmark): Cost =>
  once(['./pan', '-n', `-w${Math.ceil(Math.log2(states)) + 1}`], { cwd: scratch });

const ours = ({ name, n }: Benchmark): (() => Cost) =>
  stuckcheck(['check', `bench/${name}.ts`, '--no-reduce'], { N: String(n) });

/** SPIN's seconds to compile and check TwoPhase(5). */
export function smallestSpinRun(): number {
  const [compiled, searched] = interleaved(
    () => compile(twoPhase(5)),
    () => pan(twoPhase(5)),
  );
  return compiled.wall + searched.wall;
}

export function againstSpin(): void {
  heading('Against SPIN (CPU seconds)');
  for (const benchmark of BENCHMARKS) {
    const { name, n, states } = benchmark;
    const [compiled, searched, own] = interleaved(
      () => compile(benchmark),
      () => pan(benchmark),
      ours(benchmark),
    );
    mustBe(`SPIN's count for ${name}(${n})`, Number(/(\d+) states, stored/.exec(searched.output)?.[1]), states);
    mustBe(`the count for ${name}(${n})`, resultOf(own).stats.states, states);
    const spin = compiled.cpu + searched.cpu;
    const memory = `${Math.round(own.megabytes)} MB against ${Math.round(searched.megabytes)} MB`;
    const times = `${seconds(own.cpu)} against ${seconds(spin)} (search alone ${seconds(searched.cpu)})`;
    target(
      `${name}(${n}), ${states} states: ${times}, ${(spin / own.cpu).toFixed(1)} times; ${memory}`,
      own.cpu <= spin / 2,
    );
    const bytes = (own.megabytes * 2 ** 20) / states;
    if (states > 4e6) target(`${name}(${n}): ${bytes.toFixed(0)} bytes of peak memory a state, of 48`, bytes <= 48);
  }
  const [graph, own] = interleaved(
    () => once([process.execPath, '--import', 'tsx', 'bench/xstate-graph.ts']),
    ours(twoPhase(5)),
  );
  mustBe("xstate/graph's count", Number(graph.output), twoPhase(5).states);
  const ratio = graph.cpu / own.cpu;
  target(
    `two-phase(5): ${seconds(own.cpu)} against xstate/graph's ${seconds(graph.cpu)}, ${ratio.toFixed(0)} times, of 15`,
    ratio >= 15,
  );
}
