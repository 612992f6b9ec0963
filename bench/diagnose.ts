// How fast diagnose reads a large dump, and answers reports.
import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { heading, interleaved, mustBe, once, ROOT, resultOf, scratch, seconds, stuckcheck, target } from './measure.js';
import { RELEASED, releasedCheckout } from './released.js';

/** The dist/cli.js of the released commit, if it is built already, and a folder of other reports than the tests'. */
const { BASELINE_CLI, REPORTS = join(ROOT, 'test/diagnose/reports') } = process.env;
const TIMES_AS_FAST = 3;

const MEGABYTE = 1e6;
const TARGET_SECONDS = 10;

function repository(index: number): string {
  return `- apiVersion: source.toolkit.fluxcd.io/v1
  kind: GitRepository
  metadata:
    creationTimestamp: "2026-01-01T00:00:00Z"
    finalizers:
    - finalizers.fluxcd.io
    generation: 1
    labels:
      kustomize.toolkit.fluxcd.io/name: sources
      kustomize.toolkit.fluxcd.io/namespace: flux-system
    managedFields:
    - apiVersion: source.toolkit.fluxcd.io/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:spec:
          f:interval: {}
          f:url: {}
      manager: kustomize-controller
      operation: Apply
      time: "2026-01-01T00:00:00Z"
    name: app-${index}
    namespace: team-${index % 100}
    resourceVersion: "${index}"
    uid: uid-${index}
  spec:
    interval: 5m
    url: https://git.example.com/app-${index}
  status:
    conditions:
    - lastTransitionTime: "2026-01-01T00:00:00Z"
      message: stored artifact for revision 'main@sha1:${index}'
      reason: Succeeded
      status: "True"
      type: Ready
    observedGeneration: 1
`;
}

function dumpOf(megabytes: number): { file: string; objects: number } {
  const objects = Math.ceil((megabytes * MEGABYTE) / repository(0).length);
  const file = join(scratch, `dump-${megabytes}.yaml`);
  writeFileSync(
    file,
    `apiVersion: v1\nitems:\n${Array.from({ length: objects }, (_, index) => repository(index)).join('')}kind: List\n`,
  );
  return { file, objects };
}

const baseline = (file: string) => () =>
  once([
    process.execPath,
    BASELINE_CLI ?? join(releasedCheckout(), 'dist/cli.js'),
    'diagnose',
    file,
    '--timeout',
    '1h',
  ]);

function benchReports(): void {
  heading('diagnose: reports, with remedies, in CPU time from launch to exit');
  let [own, earlier] = [0, 0];
  for (const name of readdirSync(REPORTS)) {
    const file = join(REPORTS, name);
    const run = stuckcheck(['diagnose', file, '--timeout', '1h']);
    const [cost, before] = interleaved(run, baseline(file));
    mustBe(`the verdict on ${name}`, resultOf(cost).verdict, 'violated');
    console.log(`  ${name}: ${seconds(cost.cpu)} against ${seconds(before.cpu)}`);
    own += cost.cpu;
    earlier += before.cpu;
  }
  const ratio = earlier / own;
  target(`${ratio.toFixed(1)} times as fast as ${RELEASED}, at least ${TIMES_AS_FAST}`, ratio >= TIMES_AS_FAST);
}

function benchDump(): void {
  heading('diagnose: reading a dump, from launch to exit');
  const [small, large] = [dumpOf(5), dumpOf(20)];
  const [quarter, whole] = interleaved(stuckcheck(['diagnose', small.file]), stuckcheck(['diagnose', large.file]));
  mustBe('the number of objects read', resultOf(whole).diagnosis?.healthy.length, large.objects);
  target(`20 MB in ${seconds(whole.cpu)} of CPU time, at most ${TARGET_SECONDS} s`, whole.cpu <= TARGET_SECONDS);
  target(
    `5 MB in ${seconds(quarter.cpu)}: four times the size takes at most five times as long`,
    whole.cpu <= 5 * quarter.cpu,
  );
  const [before] = interleaved(baseline(large.file));
  target(`20 MB no slower than ${RELEASED}'s ${seconds(before.cpu)}`, whole.cpu <= before.cpu);
}

export function benchDiagnose(): void {
  const rows = new RegExp(process.env.ROWS ?? '');
  if (rows.test('reports')) benchReports();
  if (rows.test('dump')) benchDump();
}
