// A run of the example operator on the model's server, and on a fresh kube-apiserver and etcd.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { isReady } from '../model/flux/common/conditions.js';
import type { KubeObject } from '../model/kubernetes/object.js';
import { loadScenario } from '../src/scenario/load.js';
import { appliedManifests } from '../src/scenario/scenario-manifests.js';
import { writeKubeconfig } from '../src/serve/kubeconfig.js';
import { eventually, findProgram, startRealServer } from '../test/live/real-server.js';
import { heading, mustBe, ROOT, resultOf, scratch, seconds, stuckcheck, target } from './measure.js';

const TARGET = { ratio: 5, megabytes: 300 };
const FOLDER = join(ROOT, 'examples/processes');
const SCENARIO = join(FOLDER, 'site.yaml');
const COMMAND = ['site-operator.mjs', '--fixed'];
const SITES = '/apis/example.com/v1/namespaces/default/sites';

/** The user and system seconds of the children that have ended. */
function childrensCpu(): number {
  const fields = readFileSync('/proc/self/stat', 'utf8').split(') ')[1]?.split(' ') ?? [];
  return (Number(fields[13]) + Number(fields[14])) / 100;
}

/** The same timeline and operator, and the same quiet at the end. */
async function realRun(): Promise<{ start: number; wall: number; cpu: number }> {
  const scenario = loadScenario(SCENARIO);
  const [crd, site] = appliedManifests(scenario);
  const [began, cpuBefore] = [performance.now(), childrensCpu()];
  const elapsed = (): number => (performance.now() - began) / 1000;
  const { request, stop, port, token, authority } = await startRealServer();
  const start = elapsed();
  const KUBECONFIG = join(scratch, 'real-kubeconfig');
  writeKubeconfig(KUBECONFIG, { url: `https://127.0.0.1:${port}`, token, certificate: String(authority) });
  await request({ method: 'POST', path: '/apis/apiextensions.k8s.io/v1/customresourcedefinitions', body: crd });
  await eventually('the Site', async () => (await request({ method: 'POST', path: SITES, body: site })).code === 201);
  const operator = spawn(process.execPath, COMMAND, { cwd: FOLDER, env: { KUBECONFIG }, stdio: 'ignore' });
  const exit = once(operator, 'exit');
  try {
    const path = `${SITES}/${site?.metadata.name}`;
    await eventually('Ready', async () => isReady((await request({ method: 'GET', path })).body as KubeObject));
    await sleep(scenario.quiet);
  } finally {
    operator.kill('SIGKILL');
    await Promise.all([exit, stop()]);
  }
  return { start, wall: elapsed(), cpu: childrensCpu() - cpuBefore };
}

export async function benchProcesses(): Promise<void> {
  heading('A real program: one run of examples/processes/site.yaml, fixed');
  const given = [SCENARIO, '--allow-processes', '--set', `processes.0.command=[node, ${COMMAND.join(', ')}]`];
  const alone = resultOf(stuckcheck(['replay', ...given])()).stats.milliseconds / 1000;
  const fuzzed = stuckcheck(['fuzz', ...given, '--seed', '1'])();
  const { verdict, stats } = resultOf(fuzzed);
  mustBe('the verdict', verdict, 'holds');
  const [wall = 0, cpu = 0] = [fuzzed.wall, fuzzed.cpu].map((total) => total / (stats.runs ?? 1));
  const row = (name: string, ...times: number[]): void =>
    console.log(`  ${name.padEnd(44)}${times.map((time) => seconds(time).padStart(10)).join('')}`);
  console.log(`  ${''.padEnd(44)}${'wall'.padStart(10)}${'CPU'.padStart(10)}`);
  row('replay, one run alone', alone);
  row(`fuzz, each of ${stats.runs} runs side by side`, wall, cpu);
  const memory = `the largest process has ${Math.round(fuzzed.megabytes)} MB, of ${TARGET.megabytes}`;
  if (findProgram('kube-apiserver') && findProgram('etcd')) {
    const real = await realRun();
    row('kube-apiserver and etcd, until ready', real.start);
    row('kube-apiserver and etcd, the whole run', real.wall, real.cpu);
    // Runs on a real server could go side by side too, so only these two compare like with like.
    const ratios = { 'CPU time': real.cpu / cpu, 'a run alone': real.wall / alone };
    for (const [name, ratio] of Object.entries(ratios))
      target(`${name}: ${ratio.toFixed(1)} times as fast, of ${TARGET.ratio}`, ratio >= TARGET.ratio);
  } else target('not compared, as kube-apiserver or etcd is not on PATH', false);
  target(memory, fuzzed.megabytes <= TARGET.megabytes);
}
