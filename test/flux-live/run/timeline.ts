import type { RejectRule } from '../../../model/world/action.js';
import { splitByManifest } from '../../../model/world/perform.js';
import type { TimelineStep } from '../../../model/world/scenario.js';
import { unmet } from '../judge/unmet.js';
import { perform } from './actions.js';
import type { Stage } from './stage.js';

export interface Played {
  /** For each step, what the server refused each of its requests with, the first time. */
  readonly refusals: readonly (readonly (string | undefined)[])[];
  /** When a request was sent or a rule ended, other than by a step that repeats for ever. */
  readonly stepTimes: readonly number[];
}

const POLL = 100;

/** Runs the steps in real time, until `end`. A window is taken at its start. */
export async function play(stage: Stage, rejections: Set<RejectRule>, end: number): Promise<Played> {
  const { timeline } = stage.scenario;
  const refusals: (string | undefined)[][] = timeline.map(() => []);
  const stepTimes: number[] = [];
  const due: { at: number; position: number; isEnding?: boolean; isRepeat?: boolean }[] = timeline.flatMap(
    ({ at }, position) => (at === undefined && position > 0 ? [] : { at: at ?? 0, position }),
  );

  const carryOut = async ({ action }: TimelineStep, position: number): Promise<void> => {
    if (action.type === 'reject') rejections.add(action.rule);
    if (action.type === 'reject' || 'expectation' in action) return;
    for (const [part, single] of splitByManifest(action).entries()) {
      const reply = await perform(stage, single);
      const ofStep = refusals[position] ?? [];
      if (ofStep.length === part)
        ofStep.push(reply && reply.code >= 300 ? stage.plain(String(reply.body.message)) : undefined);
    }
  };

  for (;;) {
    const next = due.sort((a, b) => a.at - b.at || a.position - b.position).shift();
    if (!next || next.at > end) break;
    const { at, position, isEnding, isRepeat } = next;
    const step = timeline[position] as TimelineStep;
    const { action, every, until } = step;
    await stage.until(at);
    if (action.type === 'waitFor' && unmet(action.expectation, stage.history, stage.log, stage.now)) {
      due.push({ ...next, at: at + POLL });
      continue;
    }
    if (isEnding && action.type === 'reject') rejections.delete(action.rule);
    else if (isEnding && action.type === 'stop') stage.beside(stage.leases.get(action.controller)?.controller.start());
    else await carryOut(step, position);
    if (action.type !== 'expect' && (!isRepeat || until !== undefined)) stepTimes.push(stage.now);
    if (isEnding) continue;
    if (every && at + every <= (until ?? end)) due.push({ at: at + every, position, isRepeat: true });
    if (!every && until !== undefined) due.push({ at: until, position, isEnding: true });
    const following = timeline[position + 1];
    if (following && following.at === undefined && !isRepeat) due.push({ at, position: position + 1 });
  }
  await stage.until(end);
  return { refusals, stepTimes };
}
