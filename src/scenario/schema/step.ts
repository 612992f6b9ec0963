import * as z from 'zod';
import type { Action } from '../../../model/world/action.js';
import type { TimelineStep } from '../../../model/world/scenario.js';
import { formatDuration } from '../../engine/duration.js';
import { refuse } from '../input-error.js';
import { ACTION_TYPES, ACTIONS } from './actions.js';
import { DURATION, duration, positiveDuration, readDuration, scalar, text } from './scalars.js';
import { compact, convert, optional } from './shapes.js';

const REFUSABLE = ['apply', 'replace', 'patch', 'delete', 'reconcile', 'suspend', 'resume', 'issueToken'];
const LASTING = ['reject', 'stall', 'stop'];

type Window = { at: number; latest?: number | undefined };

function readWindow(written: string): Window {
  const [, start = written, end = start] = /^(.+?)\.\.(.+)$/.exec(written) ?? [];
  const [at, latest] = [readDuration(start), readDuration(end)];
  if (latest < at) refuse('the window ends before it starts');
  return latest === at ? { at } : { at, latest };
}

const writeWindow = ({ at, latest }: Window): string =>
  (latest === undefined ? [at] : [at, latest]).map(formatDuration).join('..');

const window = scalar('a time or a window', readWindow, writeWindow, DURATION);

const written = z.strictObject({
  at: optional(window, 'A time, or a window such as 1m..2h. Without it, the step follows the one before.'),
  every: optional(positiveDuration, 'Repeats the step.'),
  until: optional(duration, 'Ends a repeating step, a reject, a stall or a stop.'),
  refused: optional(text, 'The server must refuse the step, with this text.'),
  ...ACTIONS,
});

function read({ at: window, every, until, refused, ...actions }: z.output<typeof written>): TimelineStep {
  const [type, second] = ACTION_TYPES.filter((name) => name in actions);
  if (!type) refuse(`needs an action, one of: ${ACTION_TYPES.join(', ')}`);
  if (second) refuse(`has both "${type}" and "${second}"; give each its own step`);
  const fields = actions[type] ?? refuse('has no value', type);
  if (until !== undefined && every === undefined && !LASTING.includes(type)) {
    refuse('ends only a step with "every", a "reject", a "stall" or a "stop"', 'until');
  }
  if (until !== undefined && until < (window?.at ?? 0)) refuse('is before "at"; both count from the start', 'until');
  if (refused && !REFUSABLE.includes(type)) refuse(`the server cannot refuse "${type}"`, 'refused');
  return compact({ ...window, every, until, refused, action: compact({ type, ...fields }) as Action });
}

function write({ at, latest, every, until, refused, action: { type, ...fields } }: TimelineStep) {
  const window = (at ?? latest) === undefined ? undefined : { at: at ?? 0, latest };
  return { at: window, every, until, refused, [type]: fields };
}

export const step = convert(written, read, write);

/** One step of a timeline: when, and exactly one action. */
export type StepInput = z.input<typeof step>;
