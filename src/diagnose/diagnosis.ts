import { findRelease } from '../../model/flux/releases.js';
import { displayKey, type ObjectKey } from '../../model/kubernetes/object.js';
import type { Scenario } from '../../model/world/scenario.js';
import { MINUTE } from '../engine/duration.js';
import { joinAssumptions } from '../report/assumptions.js';
import type { DiagnosedCase, Result } from '../report/report.js';
import { InputError } from '../scenario/input-error.js';
import { withoutSecrets } from '../secrets/placeholders.js';
import { installedRelease, namedReleases, plausibleReleases } from './conclude/candidate-releases.js';
import { type Conclusion, conclusionOn } from './conclude/conclude.js';
import type { Inquiry } from './conclude/explain.js';
import { gapsIn } from './conclude/gaps.js';
import {
  complaints,
  harmlessLines,
  otherKinds,
  recoveries,
  strayErrors,
  unknownStatuses,
  unreadEvidence,
} from './conclude/plain-cases.js';
import { withoutStandIns } from './conclude/stand-ins.js';
import { stoppedControllers } from './conclude/stopped-controllers.js';
import { lagging } from './flux/symptoms/lagging.js';
import { possibleSymptoms } from './flux/symptoms/possible.js';
import { quietSymptoms } from './flux/symptoms/quiet.js';
import { sharedObjects } from './flux/symptoms/shared-objects.js';
import { attribute } from './read/attribute.js';
import { type ClusterEvidence, collate, isFluxKey } from './read/cluster-evidence.js';
import { type Document, readEvidence } from './read/read-evidence.js';
import { stateOf } from './read/state.js';
import { clusterSymptoms } from './symptoms/cluster.js';
import { failingObjects } from './symptoms/failing.js';
import { repeatedWork } from './symptoms/repeated.js';
import type { Symptom } from './symptoms/symptom.js';
import { unobservedChanges } from './symptoms/unobserved.js';
import { onModels, type Simulator } from './watch.js';

interface DiagnosisOptions {
  readonly name?: string;
  readonly flux?: string;
  readonly remedies?: boolean;
  /** In milliseconds. */
  readonly timeout?: number;
  readonly simulator?: Simulator;
}

const ORDER: readonly DiagnosedCase['outcome'][] = ['stuck', 'undecided', 'recovers', 'harmless', 'recovered'];

/** The diagnosis, and the likeliest reconstruction of its first case. */
export function investigate(
  documents: readonly Document[],
  { name = 'evidence', flux, remedies = true, timeout = 2 * MINUTE, simulator = onModels(timeout) }: DiagnosisOptions,
): { result: Result; scenario: Scenario | undefined } {
  const release = flux === undefined ? undefined : findRelease(flux);
  if (flux !== undefined && !release)
    throw new InputError(`"${flux}" is not a modelled release of Flux`, { file: '--flux' });
  const started = performance.now();
  const facts = readEvidence(documents);
  const cluster = collate(facts, attribute);
  const installed = release ? ({ release, basis: 'given' } as const) : installedRelease(facts);
  const outOfTime = (): boolean => performance.now() - started > timeout;
  const inquiry: Inquiry = {
    cluster,
    simulator,
    installed,
    named: release ? [release] : namedReleases(facts),
    plausible: plausibleReleases(facts),
    outOfTime,
  };
  const states = new Map([...cluster.objects].map(([key, evidence]) => [key, stateOf(cluster, evidence)]));
  const failing = failingObjects(cluster, states);
  const symptoms = [
    ...clusterSymptoms(cluster),
    ...failing,
    ...unobservedChanges(cluster, states),
    ...quietSymptoms(cluster),
    ...[...cluster.objects.values()].flatMap((evidence) => repeatedWork(cluster, evidence) ?? []),
    ...lagging(cluster, states),
  ];
  const conclusions: Conclusion[] = [];
  const explained = new Set<ObjectKey>();
  const consider = (symptom: Symptom): void => {
    const conclusion = conclusionOn(inquiry, symptom, remedies);
    if (!conclusion) return;
    conclusions.push(conclusion);
    for (const key of keysOf(symptom)) explained.add(key);
  };
  symptoms.forEach(consider);
  // Mere possibilities would only distract from a visible failure.
  const looksWell = conclusions.every(({ diagnosed }) => diagnosed.outcome === 'recovers');
  for (const symptom of looksWell ? possibleSymptoms(cluster) : []) if (!explained.has(symptom.key)) consider(symptom);
  conclusions.sort((a, b) => placeOf(a.diagnosed) - placeOf(b.diagnosed));
  const found = [
    ...stoppedControllers(cluster),
    ...conclusions.map(({ diagnosed }) => diagnosed),
    ...sharedObjects(cluster),
    ...strayErrors(inquiry, !looksWell),
    ...otherKinds(inquiry, states, !looksWell),
    ...recoveries(inquiry, states, new Set([...failing.flatMap(keysOf), ...explained]), !looksWell),
  ];
  const isAnswered = found.some(
    ({ outcome, candidates, meaning }) =>
      outcome === 'stuck' || (outcome === 'undecided' && (meaning || candidates[0])),
  );
  const others = [
    ...(looksWell ? unknownStatuses(inquiry, states, explained) : []),
    ...unreadEvidence(cluster),
    ...harmlessLines(cluster),
  ];
  const isFailing = found.some(({ outcome }) => outcome === 'undecided');
  const complained = (isAnswered ? [] : complaints(inquiry, found.length + others.length > 0)).filter(
    ({ candidates }) => candidates.length > 0 || !isFailing,
  );
  const cases = [...found, ...complained, ...others].sort((a, b) => placeOf(a) - placeOf(b));
  if (cases.every(({ meaning, candidates }) => !meaning && !candidates[0])) requireEvidence(cluster, documents);
  const healthy = [...states].filter(([key, { ready }]) => ready && isFluxKey(key) && !explained.has(key));
  const showsNoStatus = cases.every(({ outcome }) => outcome === 'harmless') && healthy.length === 0;
  const scenario = conclusions.find((conclusion) => conclusion.scenario)?.scenario;
  const result: Result = {
    name,
    mode: 'diagnose',
    flux: installed?.release.flux ?? null,
    verdict: showsNoStatus ? 'inconclusive' : verdictOf(cases),
    complete: !outOfTime(),
    bounds: {},
    ...joinAssumptions(conclusions.flatMap(({ assumptions }) => assumptions)),
    notes: [...(showsNoStatus ? [NO_STATUS] : []), ...gapsIn(cluster, explained)],
    seed: null,
    expectations: { passed: 0, failed: [] },
    ...withoutStandIns(facts, {
      findings: conclusions.flatMap(({ findings }) => findings),
      diagnosis: { cases, healthy: healthy.map(([key]) => displayKey(key)) },
    }),
    stats: {
      states: 0,
      transitions: 0,
      runs: conclusions.reduce((sum, { runs }) => sum + runs, 0),
      milliseconds: Math.round(performance.now() - started),
    },
  };
  // The masker leaves the names of objects alone, so it is also told those that only a table shows.
  facts.secrets.collect([...cluster.objects.keys()].map((object) => ({ object })));
  return { result: facts.secrets.mask(result), scenario: scenario && withoutSecrets(scenario, facts.secrets) };
}

/** Among undecided cases, those with something to say about causes come first. */
const placeOf = ({ outcome, meaning, candidates }: DiagnosedCase): number =>
  2 * ORDER.indexOf(outcome) + Number(!meaning && candidates.length === 0);

const keysOf = ({ key, affected = [], alike = [] }: Symptom): ObjectKey[] => [key, ...affected, ...alike];

const NO_STATUS = 'Nothing here shows how any Flux object stands. Add the output of: flux get all --all-namespaces';

function verdictOf(cases: readonly DiagnosedCase[]): Result['verdict'] {
  if (cases.some(({ outcome }) => outcome === 'stuck')) return 'violated';
  return cases.some(({ outcome }) => outcome === 'undecided') ? 'inconclusive' : 'holds';
}

function requireEvidence({ facts }: ClusterEvidence, documents: readonly Document[]): void {
  const { observed, logs, audits, listings, revisions, resources } = facts;
  const listsFlux = resources.some(({ group }) => group.endsWith('fluxcd.io'));
  if (listsFlux || [observed, logs, audits, listings, revisions, facts.quoted].some((found) => found.length > 0))
    return;
  const cause =
    'has no objects, tables, controller logs or known error messages to diagnose. Paste the output of "flux get all -A", "kubectl get KIND NAME -o yaml" or "flux logs"';
  throw new InputError(cause, { file: documents.map(({ file }) => file).join(', ') || 'the input' });
}
