import { isMap, isSeq, parseDocument } from 'yaml';
import { splitByManifest } from '../../../model/world/perform.js';
import type { Scenario, TimelineStep } from '../../../model/world/scenario.js';
import { isExpect } from '../../../src/analysis/expectations.js';
import { InputError } from '../../../src/scenario/input-error.js';
import { parseScenario } from '../../../src/scenario/load.js';
import { saveScenario } from '../../../src/scenario/save.js';
import type { Measurement, Timed } from '../judge/measure.js';

/** The scenario's actions, each marked with what the real server refused it with. A window is taken at its start. */
export function stepsOf({ timeline }: Scenario, refusals: Measurement['refusals']): TimelineStep[] {
  let time: number | undefined;
  return timeline.flatMap(({ latest: _latest, refused: _refused, location: _location, ...step }, position) => {
    const at = step.at ?? time;
    time = isExpect(step) ? at : undefined;
    if (isExpect(step)) return [];
    const texts = refusals[position] ?? [];
    if (!texts.some(Boolean)) return { ...step, at };
    return splitByManifest(step.action).map((action, part) => ({ ...step, at, action, refused: texts[part] }));
  });
}

export function withExpects(scenario: Scenario, expects: readonly Timed[]): Scenario {
  const steps = expects.map(({ at, expectation }): TimelineStep => ({ at, action: { type: 'expect', expectation } }));
  return { ...scenario, timeline: [...scenario.timeline, ...steps.sort((a, b) => (a.at ?? 0) - (b.at ?? 0))] };
}

function isReadable(scenario: Scenario): boolean {
  try {
    return !!parseScenario(saveScenario(scenario));
  } catch (error) {
    if (error instanceof InputError) return false;
    throw error;
  }
}

/** The file's text. It leaves out the objects that a scenario may not name, because the model knows nothing that creates them. */
export function textOf(scenario: Scenario, expects: readonly Timed[]): string {
  const objectOf = ({ expectation }: Timed): string => ('object' in expectation ? expectation.object : '');
  const samples = isReadable(withExpects(scenario, expects))
    ? []
    : [...new Map(expects.map((it) => [objectOf(it), it])).values()];
  const unnamable = samples.filter((it) => !isReadable(withExpects(scenario, [it]))).map(objectOf);
  const description = `The expectations were measured on Flux ${scenario.flux}'s controllers and a real kube-apiserver.`;
  const kept = expects.filter((it) => !unnamable.includes(objectOf(it)));
  const document = parseDocument(saveScenario({ ...withExpects(scenario, kept), description }));
  const steps = document.get('timeline');
  for (const step of isSeq(steps) ? steps.items : []) if (isMap(step) && step.has('expect')) step.flow = true;
  return document.toString({ lineWidth: 0 });
}
