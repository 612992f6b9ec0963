import type { Action } from '../../model/world/action.js';
import type { TimelineStep } from '../../model/world/scenario.js';
import { compact, type Field } from './field.js';
import { ACTION_TYPES, readAction } from './read-action.js';
import type { Reading } from './reading.js';

const REFUSABLE: readonly Action['type'][] = [
  'apply',
  'replace',
  'patch',
  'delete',
  'reconcile',
  'suspend',
  'resume',
  'issueToken',
];

export function readStep(field: Field, reading: Reading): TimelineStep {
  if (!field.isMapping) field.expected('a step, such as { at: 1m, restart: source-controller }');
  const step = field.shape('at', 'every', 'until', 'refused', ...ACTION_TYPES);
  const [type, second] = ACTION_TYPES.filter((name) => step[name].value !== undefined);
  if (!type) field.fail(`needs an action, one of: ${ACTION_TYPES.join(', ')}`);
  if (second) field.fail(`has both "${type}" and "${second}"; give each its own step`);
  const { at, latest } = step.at.ifPresent(readWindow) ?? {};
  const every = step.every.optional?.positiveDuration();
  const until = step.until.optional?.duration();
  if (until !== undefined && every === undefined && type !== 'reject' && type !== 'stall') {
    step.until.fail('ends only a step with "every", a "reject" or a "stall"');
  }
  if (until !== undefined && until < (at ?? 0)) step.until.fail('is before "at"; both count from the start');
  if (step.refused.present && !REFUSABLE.includes(type)) step.refused.fail(`the server cannot refuse "${type}"`);
  const refused = step.refused.optional?.text();
  const action = readAction(type, step[type], reading);
  return compact({ at, latest, every, until, refused, action, location: field.location });
}

function readWindow(field: Field): { at?: number; latest?: number } {
  const [, start, end] = /^(.+?)\.\.(.+)$/.exec(field.text()) ?? [];
  if (start === undefined) return { at: field.duration() };
  const [at, latest] = [field.duration(start), field.duration(end)];
  if (latest < at) field.fail('the window ends before it starts');
  return latest === at ? { at } : { at, latest };
}
