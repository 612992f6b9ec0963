import { setTimeout as sleep } from 'node:timers/promises';
import { storedKeys } from '../../../model/kubernetes/cluster/stored-object.js';
import { displayKey, type KubeObject, keyOf, type ObjectKey } from '../../../model/kubernetes/object.js';
import type { Scenario, TimelineStep } from '../../../model/world/scenario.js';
import { analyse } from '../../../src/analysis/analyse.js';
import { ClusterSystem } from '../../../src/analysis/cluster-system.js';
import { deliveriesOf } from '../../../src/analysis/remedies/edits/deliver.js';
import { type Change, fieldAt } from '../../../src/analysis/remedies/edits/edit.js';
import { Written } from '../../../src/analysis/remedies/edits/written.js';
import { throughFlux } from '../../../src/analysis/remedies/remedy-catalogue.js';
import { SECOND } from '../../../src/engine/duration.js';
import type { Remedy, Result } from '../../../src/report/report.js';
import { loadScenario } from '../../../src/scenario/load.js';
import type { Cluster } from '../cluster/cluster.js';
import { runOf } from '../model/runs.js';
import { runForReal } from '../run/run.js';
import type { Stage } from '../run/stage.js';
import type { Subject } from '../subjects.js';
import { fights, requireStuck, STAGGER, STUCK_AT } from './dump-clusters.js';
import { type Dump, FORMS, truthOf } from './dumps.js';
import { diagnosed, isOnTrack, isRight } from './score.js';

/** A source that has failed for a minute waits about as long for its next try. */
const WATCHED = 100 * SECOND;
const BEFORE_NUDGE = 20 * SECOND;

type Trial = { readonly scenario: Scenario; readonly summary: string; readonly printedBy: string[] };

/** The steps of a user who follows a remedy on the cluster that the scenario describes. */
function stepsOf(scenario: Scenario, { changes = [], command }: Remedy): TimelineStep[] {
  const { space, last } = runOf(scenario);
  const cluster = { tx: space.view(last.state), world: new ClusterSystem(scenario).world };
  const written = new Written(cluster, scenario.timeline);
  const stored = storedKeys(cluster.tx);
  const keyFor = (name: string): ObjectKey =>
    [...stored, ...cluster.world.manifests.map(keyOf)].find((key) => displayKey(key) === name) ??
    name.replace(/^(\w+)\/([^/]*)$/, '$1//$2');
  const own = changes.map(({ object: name, path, value, beside, folder, keys = [] }): Change => {
    const object = keyFor(name);
    if (path)
      return {
        object,
        path,
        value,
        was: fieldAt(written.manifest(object), path) ?? (path.at(-1) === 'suspend' || undefined),
      };
    if (beside) return { object: keyOf(value as KubeObject), value: value as KubeObject, beside: keyFor(beside) };
    return folder ? { object, folder } : { object, keys };
  });
  const nudges = stored.flatMap((key) => throughFlux(key, cluster.world, scenario.flux));
  const nudge = nudges.find((each) => command.split('\n').at(-1) === each.command)?.steps ?? [];
  return [
    ...deliveriesOf(written, own, scenario.flux).map(({ action }) => ({ at: STUCK_AT, action })),
    ...nudge.flatMap((action, index) =>
      typeof action === 'number' ? [] : [{ at: STUCK_AT + BEFORE_NUDGE + index * SECOND, action }],
    ),
  ];
}

const editsIn = ({ findings }: Result): Remedy[] =>
  findings.flatMap(({ remedies }) => remedies).filter(({ changes, outcome }) => changes && outcome === 'cures');

/** Scores the diagnoses, and gives one timeline for each different edit that they, or a replay of the scenario, print. */
function trialsFor(scenario: Scenario, dump: Dump, scores: Map<string, number>): Trial[] {
  const results = FORMS.map((form) => [form, diagnosed(dump, form, true)] as const);
  for (const [form, result] of results) {
    // Only what `--cluster` collects has all that it takes to tell the cause.
    const passes = (form === 'cluster' ? isRight : isOnTrack)(truthOf(loadScenario(scenario.file ?? '')), result);
    scores.set(form, (scores.get(form) ?? 0) + Number(passes));
    if (!passes) console.log(`wrong ${dump.name} (${form}): ${result.diagnosis?.cases[0]?.summary}`);
  }
  const trials = new Map<string, Trial>();
  for (const [source, result] of [...results, ['replay', analyse(scenario, 'replay').result] as const]) {
    for (const remedy of editsIn(result)) {
      const steps = stepsOf(scenario, remedy);
      const edited = { ...scenario, timeline: [...scenario.timeline, ...steps] };
      const trial = trials.get(JSON.stringify(steps)) ?? {
        scenario: edited,
        summary: remedy.summary ?? '',
        printedBy: [],
      };
      trial.printedBy.push(source);
      trials.set(JSON.stringify(steps), trial);
    }
  }
  return [...trials.values()];
}

/** True if all that `--cluster` collects is diagnosed rightly, and every edit that is printed as a cure cures for real. */
export async function tryCures(
  start: () => Promise<Cluster>,
  subjects: readonly Subject[],
  dumps: readonly Dump[],
): Promise<boolean> {
  const scores = new Map<string, number>();
  const pairs = subjects.flatMap((subject) =>
    dumps.filter(({ name }) => name === subject.name).map((dump) => ({ subject, dump })),
  );
  const trials = pairs.flatMap(({ subject, dump }) => trialsFor(subject.read(), dump, scores));
  for (const [form, right] of scores) console.log(`${form}: ${right} of ${pairs.length} diagnosed rightly`);
  const cluster = await start();
  const cured = await Promise.all(
    trials.map(async ({ scenario, summary, printedBy }, index) => {
      await sleep(index * STAGGER);
      const [end, fought] = [STUCK_AT + WATCHED, [] as string[]];
      const watch = async (stage: Stage): Promise<void> => {
        await requireStuck(stage);
        await stage.until(end);
        fought.push(...fights(stage));
      };
      const { faults, violations } = await runForReal(cluster, scenario, end, (stage) => stage.beside(watch(stage)));
      const left = [...faults, ...violations, ...fought];
      console.log(
        `${left.length > 0 ? 'FAILS' : 'cures'} ${scenario.name} (${printedBy.join(', ')}): ${summary} ${left.join('; ')}`,
      );
      return left.length === 0;
    }),
  );
  console.log(`${cured.filter(Boolean).length} of ${cured.length} edits cure on the real controllers`);
  await cluster.api.server.stop();
  return cured.every(Boolean) && [...scores].every(([form, right]) => form !== 'cluster' || right === pairs.length);
}
