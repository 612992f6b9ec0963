import { fluxKindOf } from '../../../model/flux/kinds.js';
import { displayKey, parseKey } from '../../../model/kubernetes/object.js';
import { valueAt } from '../../engine/json.js';
import type { DiagnosedCase } from '../../report/report.js';
import { type ClusterEvidence, liveAt } from '../read/cluster-evidence.js';

/** A controller that does not run leaves its objects as they last were, so all of them can look Ready. */
export function stoppedControllers(cluster: ClusterEvidence): DiagnosedCase[] {
  return [...cluster.objects.keys()].flatMap((key): DiagnosedCase[] => {
    const { kind, name, namespace } = parseKey(key);
    const live = kind === 'Deployment' && name.endsWith('-controller') ? liveAt(cluster, key) : undefined;
    const status = live?.object.status;
    if (!live || !valueAt(status, 'observedGeneration') || valueAt(status, 'availableReplicas')) return [];
    const served = [...cluster.objects.keys()].filter((other) => fluxKindOf(other)?.controller === name);
    if (served.length === 0) return [];
    const [object, where] = [displayKey(key), `deployment/${name} -n ${namespace}`];
    const shared = {
      object,
      affects: served.map(displayKey),
      meaning: 'Nothing reconciles its objects, and their status is what it last wrote.',
      evidence: [live.quoteAt('metadata', 'name')],
    };
    if (valueAt(live.object, 'spec', 'replicas') === 0) {
      const cause = { object, cause: 'It has been scaled to zero.', fix: `Run kubectl scale --replicas=1 ${where}` };
      const candidates = [{ ...cause, outcome: 'stuck', basis: 'shown' } as const];
      return [{ ...shared, outcome: 'stuck', summary: `${name} does not run.`, candidates, next: [] }];
    }
    const cause = 'Its pod crashes, runs out of memory, cannot pull its image or cannot be scheduled.';
    return [
      {
        ...shared,
        outcome: 'undecided',
        summary: `${name} has no pod that is available.`,
        waiting: 'A restart passes through this, so it is a fault only if it lasts.',
        candidates: [
          { object, cause, fix: 'Mend what its last log or its events name.', outcome: 'stuck', basis: 'known' },
        ],
        next: [`kubectl logs ${where} --previous`, `kubectl events -n ${namespace}`],
      },
    ];
  });
}
