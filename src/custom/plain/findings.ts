import { describeValue } from '../../../model/custom/pure-machine.js';
import type { Line } from '../../analysis/findings/narrate.js';
import { traceOf } from '../../analysis/findings/trace.js';
import type { Run } from '../../engine/run/simulation.js';
import type { Slots } from '../../engine/state/slots.js';
import type { Move } from '../../engine/step/moves.js';
import type { Message } from '../../engine/system.js';
import type { Violation } from '../../engine/violation.js';
import type { Finding } from '../../report/report.js';
import { describeEvent, ENVIRONMENT, type PlainSystem } from './system.js';

/** One line for each step: its trigger, the messages that were sent, and the new states. */
function narrate(move: Move, slots: Slots, system: PlainSystem): Line[] {
  const sent = move.facts.filter(({ kind }) => kind === 'message');
  const slot = slots.at(move.offer.actor);
  const owner = slot?.kind === 'timer' ? slot.owner : slot;
  const actor = owner?.kind === 'component' ? owner.address : ENVIRONMENT;
  if (actor.includes(' ')) return [{ label: move.label, actor: 'time', kind: 'event', text: 'the deadline passes' }];
  const messages = sent.map(({ from, to, message }) => {
    const event = describeEvent(message as Message);
    return from === ENVIRONMENT ? `gets ${event}` : `${from} sends ${event} to ${to}`;
  });
  const states = [...move.writes].flatMap(([index, value]) => {
    const written = slots.at(index);
    if (written.kind !== 'component' || !Object.hasOwn(system.definition.components, written.address)) return [];
    const { value: state, context } = slots.local(written, value);
    const parts = [describeValue(state), Object.keys(context).length > 0 && JSON.stringify(context)];
    return [`${written.address} is ${parts.filter(Boolean).join(' ')}`];
  });
  const cause = slot ? (slot.kind === 'timer' ? [`its timer fires`] : []) : ['starts the system'];
  const text = [...cause, ...messages, ...(slot ? states : [])].join('; ');
  return [{ label: move.label, actor, kind: move.optional ? 'action' : 'event', text }];
}

/** The run up to the very step that breaks an invariant. */
function cutShort(run: Run, { property, instant }: Violation): Run {
  const last = instant === undefined ? undefined : run.instants[instant];
  if (!last) return run;
  const isBad = ({ state }: { state: number }): boolean =>
    run.space.judgeBy([property], state).some(({ status }) => status === 'bad');
  const steps = last.steps.slice(0, last.steps.findIndex(isBad) + 1 || undefined);
  return { ...run, instants: [...run.instants.slice(0, instant), { ...last, steps }] };
}

export function plainFinding(system: PlainSystem, run: Run, violation: Violation): Finding {
  return {
    property: violation.property.name,
    object: system.definition.name,
    affects: [],
    explanation: String(violation.detail),
    assumes: [],
    known: false,
    remedies: [],
    trace: traceOf(cutShort(run, violation), violation, (move) => narrate(move, run.space.slots, system)),
  };
}
