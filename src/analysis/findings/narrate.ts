import { createHash } from 'node:crypto';
import { withTimesInWords } from '../../../model/custom/clock/stamps.js';
import { conditionOf } from '../../../model/flux/common/conditions.js';
import { displayKey, type ObjectKey, parseKey } from '../../../model/kubernetes/object.js';
import { type FactOf, isFact, plainVerb, type WorldFact } from '../../../model/runtime/facts.js';
import { describeAction } from '../../../model/world/describe-action.js';
import type { UserAction } from '../../../properties/disturbances.js';
import { mapCounters } from '../../engine/counters.js';
import { formatDuration } from '../../engine/duration.js';
import { isJsonObject, type Json } from '../../engine/json.js';
import type { Move } from '../../engine/step/moves.js';
import type { TraceStep } from '../../report/report.js';
import { type Change, changeOf } from './object-diff.js';

/** `about` is the key of its `object`, and `by` that of the object whose reconcile it is part of. */
export type Line = Omit<TraceStep, 'time'> & { readonly about?: ObjectKey; readonly by?: ObjectKey };
type Draft = Omit<Line, 'label' | 'object'> & { readonly object?: ObjectKey };

const SERVER = 'api-server';
/** No reconcile makes or ends these, and yet a design's story turns on when they come and go. */
const MADE_BY_WORKLOADS = ['Pod', 'PersistentVolumeClaim'];

const LONGEST_VALUE = 80;
const MOST_FIELDS = 4;

/** Stands for what is too long to show, so that a trace does not fold different writes into one line. */
const digest = (value: Json): string =>
  createHash('sha1')
    .update(String(mapCounters(JSON.stringify(value), () => 0)))
    .digest('hex')
    .slice(0, 4);

/** `a to 1, b to "x"` */
function settings(fields: Change['fields']): string {
  const setting = ({ path, after = null }: Change['fields'][number]): string => {
    const text = withTimesInWords(JSON.stringify(after));
    return `${path} to ${text.length > LONGEST_VALUE ? `a long value (#${digest(after as Json)})` : text}`;
  };
  const others = fields.slice(MOST_FIELDS).map(({ path, after }) => [path, after] as Json);
  const more = others.length > 0 ? [`and ${others.length} more (#${digest(others)})`] : [];
  return [...fields.slice(0, MOST_FIELDS).map(setting), ...more].join(', ');
}

const editedFields = ({ fields }: Change): Change['fields'] =>
  fields.filter(({ path }) => path !== 'metadata.generation');

/** Says what the user's action changes in an object, so that two edits of it do not read, and fold, as one. */
function withEdit(action: Draft, { facts }: Move): Draft {
  const edit = facts.find((fact) => isFact(fact, 'write') && fact.actor === 'user') as FactOf<'write'> | undefined;
  const set =
    edit?.before && edit.after && !edit.after.metadata.deletionTimestamp && settings(editedFields(changeOf(edit)));
  return set ? { ...action, text: `${action.text}, which sets ${set}` } : action;
}

/** `isUsers`: it is made by users' own code, of whose writes each one matters. */
function narrateWrite(fact: FactOf<'write'>, isUsers: boolean): Draft {
  const { actor, by, object, before, after } = fact;
  const name = displayKey(object);
  const changes = [changeOf(fact)];
  const base = { actor, by, object, target: SERVER, changes };
  const comesOrGoes = actor !== 'user' && !(before && after) && MADE_BY_WORKLOADS.includes(parseKey(object).groupKind);
  const kind = by || comesOrGoes ? 'event' : 'detail';
  if (!before) return { ...base, kind, text: `creates ${name}` };
  if (!before.metadata.deletionTimestamp && (!after || after.metadata.deletionTimestamp))
    return { ...base, kind: actor === 'user' ? kind : 'event', text: `deletes ${name}` };
  if (!after) return { ...base, kind, text: `${name} is gone` };
  const [was, now] = [conditionOf(before, 'Ready'), conditionOf(after, 'Ready')];
  if (now && (was?.status !== now.status || was.message !== now.message)) {
    const level = ({ True: 'event', False: 'error', Unknown: 'detail' } as const)[now.status] ?? 'detail';
    return { ...base, kind: level, text: `${name} is Ready=${now.status}${now.message ? `: ${now.message}` : ''}` };
  }
  const [had, has] = [before, after].map(({ metadata }) => metadata.finalizers?.length ?? 0) as [number, number];
  if (had > has) return { ...base, kind: 'event', text: `${name} loses its finalizer` };
  if (had < has) return { ...base, kind: was ? 'event' : 'detail', text: `adds the finalizer to ${name}` };
  const fields = editedFields(changes[0] as Change);
  const set = isUsers ? settings(fields) : undefined;
  if (set) return { ...base, kind, text: `sets ${set} in ${name}` };
  const subresource = isUsers ? undefined : fact.subresource;
  const what =
    subresource ??
    (fields
      .map(({ path }) => path)
      .slice(0, 3)
      .join(', ') ||
      'the field owners');
  return { ...base, kind: subresource ? 'detail' : kind, text: `changes ${what} of ${name}` };
}

/** A request that changes nothing is told only where a property objects to it. */
function narrateIdleRequest(fact: FactOf<'request'>): Draft {
  const outcome = fact.message === undefined ? 'changes nothing' : `is refused: ${fact.message}`;
  return {
    ...fact,
    target: SERVER,
    kind: 'event',
    text: `${plainVerb(fact)} of ${displayKey(fact.object)} ${outcome}`,
  };
}

function narrateResult({ actor, by, failures, next, error }: FactOf<'result'>): Draft {
  const queue = { failures, next: next === undefined ? undefined : formatDuration(next) };
  const name = displayKey(by ?? '');
  if (error !== undefined) return { actor, by, kind: 'error', queue, text: `${name} fails: ${error}` };
  return { actor, by, kind: 'detail', queue, text: `ends its reconcile of ${name}` };
}

function draftOf(fact: WorldFact, isUsers: boolean): Draft | undefined {
  switch (fact.kind) {
    case 'story':
      return { ...fact, kind: fact.level };
    case 'write':
      return fact.actor === 'cluster' ? undefined : narrateWrite(fact, isUsers && fact.by !== undefined);
    case 'result':
      return narrateResult(fact);
    case 'read': {
      const { actor, by, object, stale } = fact;
      if (!stale && (by === object || fact.managed)) return undefined;
      return {
        actor,
        by,
        object,
        stale,
        target: SERVER,
        kind: stale ? 'event' : 'detail',
        text: `${isUsers && fact.isMissed ? 'does not yet see' : 'reads'} ${displayKey(object)}`,
      };
    }
    case 'request': {
      const text = `${fact.dryRun ? 'dry run' : fact.verb} of ${displayKey(fact.object)} is refused: ${fact.message}`;
      return fact.message === undefined
        ? undefined
        : { ...fact, target: SERVER, kind: fact.by ? 'detail' : 'error', text };
    }
    case 'log':
      return fact.message === 'Reconciler error'
        ? undefined
        : { ...fact, kind: 'detail', text: `logs "${fact.message}"` };
    case 'audit':
      return { actor: SERVER, kind: 'event', text: `audits a stale token: ${fact.text}` };
    case 'token': {
      const { name, event, object } = fact;
      const text = `${name} ${{ issued: 'is issued', stale: 'is stale', expired: 'expires', used: 'is used', refused: 'is refused' }[event]}`;
      return { actor: 'tokens', by: object, kind: 'detail', token: { name, event }, text };
    }
    default:
      return undefined;
  }
}

export interface Focus {
  /** Lines about other objects and tokens become details, or with `terse` go. */
  readonly involved: ReadonlySet<string>;
  readonly terse: boolean;
  /** Users' own controllers take part, and what they make of each field is not known. */
  readonly tellsEdits: boolean;
}

/** A step's facts as lines of a trace. */
export function narrate(move: Move, { involved, terse, tellsEdits }: Focus): Line[] {
  const where = move.facts.find((fact) => fact.kind === 'location')?.location;
  const location = isJsonObject(where) ? { file: String(where.file), line: Number(where.line) } : undefined;
  const isBlamed = move.facts.some(({ kind, status }) => kind === 'judgement' && status === 'bad');
  const isSilent = isBlamed && !move.facts.some(({ kind }) => kind === 'write');
  return move.facts.flatMap((fact): Line[] => {
    const draft =
      isSilent && isFact(fact, 'request')
        ? narrateIdleRequest(fact)
        : draftOf(fact as WorldFact, location !== undefined);
    if (!draft) return [];
    const {
      actor,
      target,
      text,
      stale,
      changes,
      queue,
      token,
      by,
      object = by,
    } = tellsEdits && draft.kind === 'action' ? withEdit(draft, move) : draft;
    const matters = !by || location || draft.kind === 'fault' || involved.has(by) || involved.has(object ?? '');
    if (!matters && terse) return [];
    const endsToken = token && !by && involved.has(token.name) && ['expired', 'stale'].includes(token.event);
    const kind = endsToken ? 'event' : matters ? draft.kind : 'detail';
    return [
      {
        label: move.label,
        actor,
        target,
        object: object && displayKey(object),
        about: object,
        by,
        text,
        kind,
        stale: stale || undefined,
        // What a call sets off, such as a Pod's start, is not the work of the line that made the call.
        location: by ? location : undefined,
        changes,
        queue,
        token,
      },
    ];
  });
}

const startOf = ({ steps: [first], delays }: UserAction): number => first?.at ?? delays?.by ?? 0;

function narrateAction(action: UserAction): TraceStep {
  const {
    name,
    steps: [first],
    delays,
    summary,
  } = action;
  const late = delays && `creates ${displayKey(delays.secret)} ${formatDuration(delays.by)} late`;
  return {
    time: formatDuration(startOf(action)),
    label: name,
    actor: 'user',
    kind: 'action',
    text:
      late ??
      summary ??
      (first ? describeAction(first.action) : name) + (name === 'recreate' ? ', and it is made again' : ''),
    repeats: first?.every ? { every: formatDuration(first.every) } : undefined,
  };
}

/** The user actions that `fuzz` added, as steps of a trace. */
export const narrateActions = (actions: readonly UserAction[]): TraceStep[] =>
  actions.toSorted((a, b) => startOf(a) - startOf(b)).map(narrateAction);
