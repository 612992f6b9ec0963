import { lastCrdWith } from '../../../model/flux/crds.js';
import type { KnownCause } from '../../../model/flux/errors/site.js';
import { fluxKindOf } from '../../../model/flux/kinds.js';
import { displayKey, type ObjectKey } from '../../../model/kubernetes/object.js';
import { pruneUnknown } from '../../../model/kubernetes/schema/structural.js';
import { typeFor } from '../../../model/kubernetes/type-lookup.js';
import { type ClusterEvidence, isSuspended, writtenOf } from '../read/cluster-evidence.js';
import { stringAt } from '../read/values.js';
import { lookalikesOf } from '../rebuild/draft.js';
import { displayField, fieldSetOf, fieldsOnlyIn } from '../rebuild/fields.js';
import { manifestOf } from '../rebuild/manifests.js';
import { referencesOf } from '../rebuild/references.js';

/** A suspended object reports what it last did, however old that is. */
export function suspensionsIn({ objects }: ClusterEvidence): KnownCause[] {
  const key = [...objects.keys()].find((each) => isSuspended(objects.get(each)));
  return key
    ? [{ text: `${displayKey(key)} is suspended, so it takes up no change.`, fix: 'Run flux resume on it.' }]
    : [];
}

/** What is wrong with manifests as they are written, whether or not a message says so. */
export const mistakesIn = (cluster: ClusterEvidence, keys: readonly ObjectKey[]): KnownCause[] =>
  keys.flatMap((key) => [...unknownFields(cluster, key), ...nearMisses(cluster, key)]);

function unknownFields(cluster: ClusterEvidence, key: ObjectKey): KnownCause[] {
  const [kind, written] = [fluxKindOf(key), writtenOf(cluster.objects.get(key))];
  const apiVersion = stringAt(written?.object, 'apiVersion') ?? '';
  const crd = kind && written?.form === 'manifest' && lastCrdWith(kind, apiVersion.split('/')[1] ?? '');
  const schema = crd && typeFor(crd, apiVersion, kind.kind, true).schema.fields?.get('spec');
  const spec = written?.object.spec;
  if (!schema || !spec) return [];
  const unknown = fieldsOnlyIn(fieldSetOf(spec), fieldSetOf(pruneUnknown(schema, spec)), ['f:spec']);
  const text = `${displayKey(key)} has ${unknown.slice(0, 3).map(displayField).join(', ')}, which ${apiVersion} does not define.`;
  return unknown.length > 0
    ? [{ text, fix: 'Correct the name or the indent, or use the API version that has it.' }]
    : [];
}

/** A reference to an object that is not shown, beside one that looks like it. */
function nearMisses(cluster: ClusterEvidence, key: ObjectKey): KnownCause[] {
  const isPlaced = (each: ObjectKey) => cluster.objects.get(each)?.observed.some(({ namespace }) => namespace);
  const unseen = isPlaced(key)
    ? referencesOf(manifestOf(cluster, key)).filter((other) => !cluster.objects.has(other))
    : [];
  return unseen.flatMap((wanted) => {
    const near = lookalikesOf(cluster, wanted).find((other) => other !== key && isPlaced(other));
    if (!near) return [];
    const text = `${displayKey(key)} refers to ${displayKey(wanted)}, but the one that is shown is ${displayKey(near)}.`;
    return [{ text, fix: 'Correct the reference, or move the object.' }];
  });
}
