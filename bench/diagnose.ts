// How fast diagnose reads a large dump, and how many bundled scenarios it recognises from their print.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { bundledScenarios } from '../scripts/bundled-scenarios.js';
import { heading, interleaved, mustBe, resultOf, scratch, seconds, stuckcheck, target } from './measure.js';
import { diagnoseHealthy, roundTrip } from './round-trip.js';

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

export function benchDiagnose(): void {
  heading('diagnose: reading a dump, from launch to exit');
  const [small, large] = [dumpOf(5), dumpOf(20)];
  const [quarter, whole] = interleaved(stuckcheck(['diagnose', small.file]), stuckcheck(['diagnose', large.file]));
  mustBe('the number of objects read', resultOf(whole).diagnosis?.healthy.length, large.objects);
  target(`20 MB in ${seconds(whole.cpu)} of CPU time, at most ${TARGET_SECONDS} s`, whole.cpu <= TARGET_SECONDS);
  target(
    `5 MB in ${seconds(quarter.cpu)}: four times the size takes at most five times as long`,
    whole.cpu <= 5 * quarter.cpu,
  );
}

function tally(outcomes: Iterable<readonly [name: string, outcome: string]>, usual: string): void {
  const counts = new Map<string, number>();
  for (const [name, outcome] of outcomes) {
    counts.set(outcome, (counts.get(outcome) ?? 0) + 1);
    if (outcome !== usual) console.log(`  ${name}: ${outcome}`);
  }
  for (const [outcome, count] of counts) console.log(`  ${count} ${outcome}`);
}

/** Some faults leave no sure trace in the cluster, so what is undecided is tried again with Git's manifests added. */
function* stuckPrints(): Generator<[string, string]> {
  for (const { name, load } of bundledScenarios()) {
    const scenario = load();
    const trip = roundTrip(scenario);
    if (!trip) continue;
    mustBe(`whether ${name} comes back to its root`, trip.replays, true);
    if (!trip.replays || trip.decided) yield [name, trip.replays ? 'same root' : `missed (${trip.result.verdict})`];
    else {
      const { decided, replays } = roundTrip(scenario, { withGit: true }) ?? {};
      yield [name, decided && replays ? "same root, decided only by Git's manifests" : 'same root, undecided'];
    }
  }
}

function* healthyPrints(): Generator<[string, string]> {
  for (const { name, load, twins } of bundledScenarios()) {
    for (const twin of [{ flags: '', load }, ...twins]) {
      const verdict = diagnoseHealthy(twin.load())?.verdict;
      if (verdict) yield [`${name} ${twin.flags}`, verdict];
    }
  }
}

export function benchRoundTrips(): void {
  heading('diagnose: each stuck scenario, printed and diagnosed');
  tally(stuckPrints(), 'same root');
  heading('diagnose: each twin and healthy scenario');
  tally(healthyPrints(), 'holds');
}
