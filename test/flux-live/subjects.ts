import { statSync } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import fc from 'fast-check';
import type { KubeObject } from '../../model/kubernetes/object.js';
import type { Scenario } from '../../model/world/scenario.js';
import { withoutExpects } from '../../src/analysis/expectations.js';
import { findScenarios } from '../../src/scenario/find-scenarios.js';
import { loadScenario, parseScenario } from '../../src/scenario/load.js';
import { conversionsIn } from '../../src/scenario/on-release.js';
import { rewritten } from './prepare/manifests.js';
import { faster } from './prepare/speed.js';

/** A timeline to compare. */
export interface Subject {
  readonly name: string;
  /** @throws InputError */
  read(): Scenario;
  /** Simpler timelines, if it was drawn. */
  simpler?(): Iterable<Subject>;
}

export type Reading = { readonly flux: string; readonly speed: number };

const BUNDLED = fileURLToPath(new URL('../../scenarios', import.meta.url));

/** One run without faults is compared, and an accepted finding is a finding all the same. Manifests are converted to the release. */
function prepared(name: string, scenario: Scenario, speed: number): Scenario {
  const { 'errors-surface': _unjudged, ...properties } = scenario.properties;
  const bare = { faults: {}, disturb: [], known: [], schedule: undefined, changedBy: undefined, source: undefined };
  const conversions = new Map<object, KubeObject>(
    conversionsIn(scenario).map(({ written, manifest }) => [written, manifest]),
  );
  const converted = rewritten(
    scenario.changedBy ? withoutExpects(scenario) : scenario,
    (body) => conversions.get(body) ?? body,
  );
  return faster({ ...converted, ...bare, name, properties, writtenFor: undefined }, speed);
}

export function filesIn(paths: readonly string[], { flux, speed }: Reading): Subject[] {
  const files = paths.flatMap((path) =>
    statSync(path, { throwIfNoEntry: false })?.isDirectory() ? findScenarios(path) : path,
  );
  return files.map((file) => {
    const name = (dirname(resolve(file)) === BUNDLED ? 'bundled-' : '') + basename(file).replace(/\.ya?ml$/, '');
    return { name, read: () => prepared(name, loadScenario(file, { flux }), speed) };
  });
}

export async function drawn(count: number, seed: number, flux: string): Promise<Subject[]> {
  const arbitrary: fc.Arbitrary<object> = (await import('./draw/timelines.js')).timelines(flux);
  const subjectOf = (name: string, { value, context }: fc.Value<object>): Subject => ({
    name,
    read: () => prepared(name, parseScenario(value, { flux }), 1),
    simpler: () => arbitrary.shrink(value, context).map((simpler) => subjectOf(name, simpler)),
  });
  // fc.sample drops the context that shrinking needs, so each value is wrapped with it.
  class Subjects extends fc.Arbitrary<fc.Value<object>> {
    generate = (random: fc.Random, bias?: number) => new fc.Value(arbitrary.generate(random, bias), undefined);
    canShrinkWithoutContext = (_value: unknown): _value is fc.Value<object> => false;
    shrink = () => fc.Stream.nil<fc.Value<fc.Value<object>>>();
  }
  const values = fc.sample(new Subjects(), { seed, numRuns: count, unbiased: true });
  return values.map((value, index) => subjectOf(`drawn-${seed}-${index + 1}`, value));
}
