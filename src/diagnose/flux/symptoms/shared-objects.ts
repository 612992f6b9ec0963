import { keyOfEntry } from '../../../../model/flux/kustomize/inventory.js';
import { displayKey, type ObjectKey } from '../../../../model/kubernetes/object.js';
import { groupBy } from '../../../engine/collections.js';
import { valueAt } from '../../../engine/json.js';
import type { DiagnosedCase } from '../../../report/report.js';
import { type ClusterEvidence, liveOf, ofKind } from '../../read/cluster-evidence.js';
import { itemsAt } from '../../read/values.js';

/** Each reconcile claims these anew, which seldom does harm. */
const OFTEN_SHARED = /^(Namespace|CustomResourceDefinition)\b/;
const REPEATS = 2;

function claimsIn(cluster: ClusterEvidence) {
  return ofKind(cluster, 'Kustomization').flatMap((owner) => {
    const live = liveOf(owner);
    const spec = live?.object.spec;
    if (!live || valueAt(spec, 'suspend') === true || valueAt(spec, 'kubeConfig')) return [];
    const ids = new Set(itemsAt(live.object, 'status', 'inventory', 'entries').map(({ id }) => String(id)));
    return [...ids].map((id) => ({ id, owner, live }));
  });
}

type Claim = ReturnType<typeof claimsIn>[number];

const rewritesOf = ({ owner }: Claim, object: ObjectKey) =>
  owner.logs.filter(({ message }) => message.includes(`${displayKey(object)} configured`));

/** Two Kustomizations that list one object take it from each other at each reconcile, and both stay Ready. */
export function sharedObjects(cluster: ClusterEvidence): DiagnosedCase[] {
  const shared = [...groupBy(claimsIn(cluster), ({ id }) => id)].flatMap(([id, claims]) => {
    const object = claims.length > 1 ? keyOfEntry({ id, v: '' }) : undefined;
    return object && !OFTEN_SHARED.test(object) ? [{ object, claims }] : [];
  });
  const byOwners = groupBy(shared, ({ claims }) => claims.map(({ owner }) => owner.key).join());
  return [...byOwners.values()].map(([{ object, claims }, ...others]) => {
    const [name, owners] = [displayKey(object), claims.map(({ owner }) => displayKey(owner.key))];
    const rewrites = claims.map((claim) => rewritesOf(claim, object));
    const isFought = rewrites.every((lines) => lines.reduce((sum, { count = 1 }) => sum + count, 0) >= REPEATS);
    return {
      object: name,
      affects: [...owners, ...others.map((other) => displayKey(other.object))],
      outcome: isFought ? 'stuck' : 'undecided',
      summary: `${name} is in more than one inventory${isFought ? ', and is changed again and again' : ''}.`,
      meaning: 'Each owner sets its own labels and content when it reconciles, and may prune the object.',
      evidence: [
        ...rewrites.flatMap((lines) => lines.at(-1)?.quote ?? []),
        ...claims.map(({ live }) => live.quoteAt('status', 'inventory')),
      ],
      candidates: [
        {
          object: name,
          cause: `${owners.slice(0, 2).join(' and ')} both apply it.`,
          fix: 'Turn off spec.prune on the one that is to let it go, take it out of that one, and turn prune on again.',
          outcome: 'stuck',
          basis: 'shown',
        },
      ],
      next: isFought ? [] : ['flux events --all-namespaces'],
    };
  });
}
