import * as z from 'zod';
import type { Expectation } from '../../../model/world/action.js';
import { refuse } from '../input-error.js';
import { choose } from '../suggest.js';
import { jsonPath, object } from './names.js';
import { boolean, json, readBoolean, scalar, text } from './scalars.js';
import { compact, convert, optional, same } from './shapes.js';

const STATUSES = ['True', 'False', 'Unknown'];

function readStatus(written: string): string {
  const truth = readBoolean(written);
  return truth === undefined ? choose('status', written, STATUSES) : truth ? 'True' : 'False';
}

const status = scalar('a status', readStatus, same, { enum: [...STATUSES, true, false] });

const written = z.strictObject({
  object: optional(object, 'The object to look at.'),
  exists: optional(boolean, 'Whether the object exists.'),
  condition: optional(text, 'The type of one of its conditions, such as Ready.'),
  status: optional(status, "The condition's status."),
  reason: optional(text, "The condition's reason."),
  message: optional(text, "A part of the condition's message."),
  field: optional(jsonPath, "One of its fields, in kubectl's JSONPath."),
  equals: optional(json, "The field's value."),
  absent: optional(boolean, 'Whether the condition or field is absent.'),
  log: optional(text, "A text that a controller's log has held so far."),
  audit: optional(text, 'A text that the audit log has held so far.'),
});

/** What an expectation can be about, and the keys that go with each. */
const SUBJECTS = {
  exists: ['object'],
  condition: ['object', 'status', 'reason', 'message', 'absent'],
  field: ['object', 'equals', 'absent'],
  log: [],
  audit: [],
};

function read(given: z.output<typeof written>): Expectation {
  // `equals: null` is a value, though any other key without one counts as absent.
  const fields = compact({ ...given, ...('equals' in given && given.field && { equals: given.equals ?? null }) });
  const [about, second] = (Object.keys(SUBJECTS) as (keyof typeof SUBJECTS)[]).filter((key) => key in fields);
  if (!about || second) refuse(`needs exactly one of ${Object.keys(SUBJECTS).join(', ')}`);
  const stray = Object.keys(fields).find((key) => ![about, ...SUBJECTS[about]].includes(key));
  if (stray) refuse(`cannot be used with "${about}"`, stray);
  if (about === 'log' || about === 'audit') return { about, text: `${fields[about]}` };
  if (!fields.object) refuse('must be Kind/namespace/name', 'object');
  if (about === 'field' && !('equals' in fields || 'absent' in fields)) refuse('needs "equals" or "absent"');
  const value = ['equals', 'status', 'reason', 'message'].find((key) => key in fields);
  if (fields.absent && value) refuse(`cannot be used with "${value}"`, 'absent');
  return { about, ...fields } as Expectation;
}

export const expectation = convert(written, read, ({ about, ...fields }) =>
  'text' in fields ? { [about]: fields.text } : fields,
);
