import type { Schedule, ScheduledInstant } from '../engine/schedule.js';
import { compact, type Field } from './field.js';

export function readSchedule(field: Field): Schedule {
  const { prefix, loop } = field.shape('prefix', 'loop');
  return compact({ prefix: readInstants(prefix), loop: loop.ifPresent(readLoop) });
}

function readLoop(field: Field): Schedule['loop'] {
  const { period, instants } = field.shape('period', 'instants');
  return { period: period.duration(), instants: readInstants(instants) };
}

function readInstants(field: Field): ScheduledInstant[] {
  const labels = (list: Field): string[] => list.list().map((label) => label.text());
  return field.list().map((instant) => {
    const { at, timers, steps } = instant.shape('at', 'timers', 'steps');
    return { at: at.duration(), timers: labels(timers), steps: labels(steps) };
  });
}
