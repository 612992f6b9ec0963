// Edits that switch something on or off: retries, force, drift correction and suspension.
import type { FieldPath, FieldSetting } from '../../../../model/flux/kinds/define.js';
import { fluxKindOf } from '../../../../model/flux/kinds.js';
import { displayKey, keyOf, type ObjectKey, parseKey } from '../../../../model/kubernetes/object.js';
import { groupBy } from '../../../engine/collections.js';
import { type Json, jsonEqual } from '../../../engine/json.js';
import type { Lacks } from '../../findings/lacks.js';
import { listed } from '../../findings/reasons.js';
import { factsIn, latestReconciles } from '../../findings/run-facts.js';
import { pointer } from '../remedy-catalogue.js';
import { type Alternatives, type Edit, fieldAt, fieldName } from './edit.js';
import { sentenceOn, type Written } from './written.js';

const setting = (written: Written, action: string, object: ObjectKey, { path, value }: FieldSetting): Edit[] =>
  written.set(object, path, value).map((change) => ({ action, summary: sentenceOn(change), changes: [change] }));

function retries(lacks: Lacks, written: Written): Alternatives {
  const object = lacks.stored(lacks.subject);
  const settings = (object && fluxKindOf(object)?.retrySettings?.(object)) ?? [];
  const edits = settings.flatMap((each) => setting(written, 'allow-retries', lacks.subject, each));
  return edits.map((edit) => ({ ...edit, prevents: true }));
}

function force({ run, failure, subject }: Lacks, written: Written): Alternatives {
  const settings = fluxKindOf(subject)?.forceSettings;
  const refused = factsIn(latestReconciles(run, failure, subject), 'request').find(
    ({ by, code, before }) => by === subject && code === 422 && before,
  );
  if (!settings || !refused) return [];
  const warning = 'from then on, any object that it applies is deleted and made anew when an immutable field changes';
  return [
    ...setting(written, 'force', refused.object, settings.onApplied),
    ...setting(written, 'force', subject, settings.own).map((edit) => ({ ...edit, warning })),
  ];
}

const BOOKKEEPING = /^(status|metadata\.(?!labels|annotations).*)$/;

function changedFields(before: Json | undefined, after: Json | undefined, path: FieldPath = []): FieldPath[] {
  if (jsonEqual(before, after) || BOOKKEEPING.test(path.join('.'))) return [];
  if (typeof before !== 'object' || typeof after !== 'object' || !before || !after) return [path];
  const keys = Object.keys({ ...before, ...after }).map((key) => (Array.isArray(after) ? Number(key) : key));
  return keys.flatMap((key) => changedFields(fieldAt(before, [key]), fieldAt(after, [key]), [...path, key]));
}

/** Only where the other writer is not Flux. Two of Flux's objects that apply the same one are a fault that this would hide. */
function drift({ run, subject }: Lacks, written: Written): Alternatives[] {
  const writes = factsIn(run.instants.slice(run.loopFrom), 'write').filter(
    ({ before, after }) => before && after && changedFields(before, after).length > 0,
  );
  return [...groupBy(writes, ({ object }) => object)].flatMap(([object, all]): Alternatives[] => {
    const own = all.filter(({ by }) => by && fluxKindOf(by)?.driftRules);
    const [installer, rival] = new Set(own.flatMap(({ by }) => by ?? []));
    if (!installer || rival || own.length === all.length || (subject !== object && subject !== installer)) return [];
    const changed = own.flatMap(({ before, after }) => changedFields(before, after));
    const fields = [...new Map(changed.map((path) => [pointer(path), path])).values()];
    const [{ kind, name }, names] = [parseKey(object), listed(fields.map(fieldName))];
    const rule = { paths: fields.map(pointer), target: { kind, name } };
    const warning = `the other writer then decides ${names}`;
    const action = 'ignore-drift';
    return [
      [
        {
          action,
          summary: `In ${displayKey(installer)}, ignore drift in ${names} of ${displayKey(object)}.`,
          changes: written.append(installer, fluxKindOf(installer)?.driftRules ?? [], rule),
          warning,
        },
        {
          action,
          summary: `In ${displayKey(object)}, leave out ${names}.`,
          changes: fields.flatMap((path) => written.set(object, path, undefined)),
          warning,
        },
      ],
    ];
  });
}

/** Where `flux suspend` did it, no manifest says so, and the remedy is `flux resume`. */
function resumptions(lacks: Lacks, written: Written): Alternatives[] {
  const path = ['spec', 'suspend'];
  const suspended = lacks.involved.filter((each) => fluxKindOf(each) && fieldAt(each, path) === true).map(keyOf);
  return suspended.map((object) => {
    const summary = `${fieldAt(written.manifest(object), path) === true ? 'Remove spec.suspend from' : 'Resume'} ${displayKey(object)}.`;
    return [{ action: 'resume', summary, changes: [{ object, path, was: true }] }];
  });
}

export const switchEdits = (lacks: Lacks, written: Written): Alternatives[] => [
  retries(lacks, written),
  force(lacks, written),
  ...drift(lacks, written),
  ...resumptions(lacks, written),
];
