import { APPLIED_ENCRYPTED } from '../../../model/flux/kustomize/render.js';
import { storedObject } from '../../../model/kubernetes/cluster/stored-object.js';
import { displayKey, type ObjectKey } from '../../../model/kubernetes/object.js';
import type { ChangeFacts, EvidentFault } from '../../../model/world/repository.js';
import type { Scenario } from '../../../model/world/scenario.js';
import type { Counterexample } from '../../engine/checker.js';
import { withPlainCounters } from '../../engine/counters.js';
import { violationKey } from '../../engine/violation.js';
import type { Change, Finding, OldFailure } from '../../report/report.js';
import { maskerOf } from '../../secrets/masker.js';
import { explainCause } from '../findings/explain.js';
import { isKnown } from '../findings/findings.js';
import { rootCauses } from '../findings/root-cause.js';
import { factsIn } from '../findings/run-facts.js';
import { type BeforeAndAfter, READY } from './before-and-after.js';

const names = (keys: Iterable<ObjectKey>): string[] => [...new Set([...keys].map(displayKey))].sort();

/** What the change does to the cluster, as far as `runs` show it. They are absent if a limit ended them. */
export function summaryOf(scenario: Scenario, facts: ChangeFacts, runs?: BeforeAndAfter): Change {
  const old = oldFailures(scenario, facts, runs);
  // The result's own masker knows only the secrets of the part that is searched.
  const masked = old.wrongBefore.length + old.mends.length > 0 ? maskerOf(scenario).mask(old) : old;
  return { base: facts.base, ...effects(scenario, facts, runs), ...masked };
}

function effects({ change, locations }: Scenario, { creates, updates, removes }: ChangeFacts, runs?: BeforeAndAfter) {
  const run = runs?.after.run;
  const writes = factsIn(run?.instants.filter(({ at }) => change && at >= change.at) ?? [], 'write');
  const deleted = new Set(
    writes.flatMap(({ object, before, after }) => (before && !after && locations?.has(object) ? [object] : [])),
  );
  const view = run?.space.view(run.last.state);
  const isThere = (key: ObjectKey): boolean => Boolean(view && storedObject(view, key));
  // Where something fails, an object may be left only because its pruning never came.
  const orphans = runs?.causes.length === 0 ? removes.filter(isThere) : [];
  const old = [...deleted].filter((key) => !creates.includes(key));
  return {
    creates: names(creates),
    updates: names(updates.filter((key) => !deleted.has(key))),
    replaces: names(old.filter((key) => isThere(key) && !removes.includes(key))),
    prunes: names([...removes.filter((key) => !orphans.includes(key)), ...old.filter((key) => !isThere(key))]),
    orphans: names(orphans),
  };
}

function oldFailures({ locations }: Scenario, { brokenBuilds }: ChangeFacts, runs?: BeforeAndAfter) {
  const entry = (property: string, key: ObjectKey, explanation: string, isMended: boolean) => ({
    failure: { property, object: displayKey(key), explanation, location: locations?.get(key) } satisfies OldFailure,
    isMended,
  });
  const built = brokenBuilds.map(({ object, error, isMended }) =>
    entry(READY, object, `${displayKey(object)} does not build: ${error}`, isMended),
  );
  const still = new Set(runs?.after.violations.map(violationKey));
  const ran = (runs ? rootCauses(runs.before.run, runs.before.violations) : []).flatMap((cause) => {
    const { property, subject } = cause.root;
    if (!runs || brokenBuilds.some(({ object }) => object === subject)) return [];
    const explanation = withPlainCounters(explainCause(runs.before.run, cause));
    return [entry(property.name, subject, explanation, !still.has(violationKey(cause.root)))];
  });
  const all = [...built, ...ran];
  return {
    wrongBefore: all.flatMap(({ failure, isMended }) => (isMended ? [] : [failure])),
    mends: all.flatMap(({ failure, isMended }) => (isMended ? [failure] : [])),
  };
}

/** The Secrets that the change has Flux apply as ciphertext. Their Kustomizations are Ready all the same. */
function undecrypted({ creates }: ChangeFacts, { before, after }: BeforeAndAfter): ObjectKey[] {
  const warnedIn = ({ run }: Counterexample): ObjectKey[] =>
    factsIn(run.instants, 'warning').flatMap(({ object, text }) => (text === APPLIED_ENCRYPTED ? [object] : []));
  const old = new Set(warnedIn(before));
  const earlier = before.run.space.view(before.run.last.state);
  const isNew = (key: ObjectKey): boolean => !old.has(key) && (creates.includes(key) || !!storedObject(earlier, key));
  return [...new Set(warnedIn(after))].filter(isNew);
}

/** The faults that leave no object stuck. */
export function evidentFindings(scenario: Scenario, facts: ChangeFacts, runs?: BeforeAndAfter): Finding[] {
  const trace = { actions: [], prefix: [], loop: [] };
  const rest = { affects: [], assumes: [], known: false, remedies: [], trace };
  const property = 'converges-to-source';
  const secrets = (runs ? undecrypted(facts, runs) : []).map((key) => ({
    ...rest,
    property,
    object: displayKey(key),
    explanation: `${displayKey(key)} gets its ciphertext for its values. Set spec.decryption in the Flux object that applies it.`,
    location: scenario.locations?.get(key),
    known: isKnown(scenario, property, key),
  }));
  const isAccepted = (fault: EvidentFault): boolean =>
    scenario.known.some(
      (one) => one.property === fault.property && one.object && displayKey(one.object) === fault.object,
    );
  return [...facts.faults.map((fault) => ({ ...fault, ...rest, known: isAccepted(fault) })), ...secrets];
}
