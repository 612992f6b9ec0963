import { innermost, kindsReporting, siteOf, sitesIn } from '../../../model/flux/errors/match.js';
import { createdBy, fluxKindOf } from '../../../model/flux/kinds.js';
import { type KubeObject, type ObjectKey, parseKey } from '../../../model/kubernetes/object.js';
import { messagesOf, type ObjectEvidence, readingsOf, writtenOf } from './cluster-evidence.js';
import type { Facts, LogLine } from './facts.js';
import { apiVersionOf } from './kinds.js';

/** The charts that the releases in the evidence would make, whether or not it shows them. */
function keysMadeBy(evidence: ObjectEvidence): ObjectKey[] {
  const { kind, namespace, name } = parseKey(evidence.key);
  const manifest = {
    ...writtenOf(evidence)?.object,
    apiVersion: apiVersionOf(kind),
    kind,
    metadata: { namespace, name },
  };
  return createdBy(manifest as KubeObject);
}

/**
 * Gives each message that names no object to the only object that could have reported it, and returns the rest. An
 * object that shows a success or another cause is left alone, since nothing says which of the two is the later.
 */
export function attribute(facts: Facts, objects: Map<ObjectKey, ObjectEvidence>): LogLine[] {
  const stray = facts.logs.filter(({ about }) => !about).slice(-200);
  const lines = [...facts.quoted.filter(({ about }) => !about), ...stray].sort((a, b) => a.order - b.order);
  if (lines.length === 0) return [];
  const flux = [...objects.values()].filter(({ key }) => fluxKindOf(key));
  const seen = new Set(flux.flatMap(messagesOf).map(({ message }) => siteOf(message)));
  const keys = new Set(flux.flatMap((evidence) => [evidence.key, ...keysMadeBy(evidence)]));
  return lines.filter((line) => {
    const matches = sitesIn(line.message);
    const site = innermost(matches)?.site;
    if (!site || site.role === 'routine') return line.failed && line.message !== '';
    if (seen.has(site)) return false;
    seen.add(site);
    const ofKinds = kindsReporting(matches).map((kind) => [...keys].filter((key) => fluxKindOf(key)?.kind === kind));
    const possible = (ofKinds.find(({ length }) => length > 0) ?? []).map(
      (key) => objects.get(key) ?? { key, observed: [], logs: [] },
    );
    const failing = possible.filter((each) => messagesOf(each).length > 0);
    const [owner, other] = failing.length > 0 ? failing : possible;
    if (!owner || other || readingsOf(owner).some(({ status }) => status === 'True')) return true;
    const hasOwnError = messagesOf(owner).some(({ message }) => siteOf(message)?.role !== 'sequel');
    if (hasOwnError && site.role !== 'sequel') return true;
    objects.set(owner.key, { ...owner, logs: [...owner.logs, { ...line, failed: true, isQuoted: true }] });
    return false;
  });
}
