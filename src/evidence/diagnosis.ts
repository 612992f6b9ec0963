import type { Release } from '../../model/flux/releases.js';
import { displayKey, type ObjectKey } from '../../model/kubernetes/object.js';
import type { Scenario } from '../../model/world/scenario.js';
import type { DiagnosedCase, Result, Verdict } from '../report/report.js';
import { InputError } from '../scenario/input-error.js';
import { withoutSecrets } from '../secrets/placeholders.js';
import { installedRelease, plausibleReleases } from './candidate-releases.js';
import { type Conclusion, conclude } from './conclude.js';
import type { Inquiry } from './explain.js';
import { gapsIn } from './gaps.js';
import { drawPicture, isFluxKey, type Picture } from './picture.js';
import { type Document, readEvidence } from './read/read-evidence.js';
import { harmlessLines, recoveries } from './reassure.js';
import type { Simulator } from './run.js';
import { stateOf } from './state.js';
import { clusterTroubles } from './suspects/cluster.js';
import { failingObjects } from './suspects/failing.js';
import { possibleTroubles } from './suspects/possible.js';
import { quietTroubles } from './suspects/quiet.js';
import { repeatedWork } from './suspects/repeated.js';
import type { Suspect } from './suspects/suspect.js';
import { unexplained } from './suspects/unexplained.js';
import { unobservedChanges } from './suspects/unobserved.js';
import { beyondTheModels, unreadEvidence } from './unmodelled.js';

export interface Settings {
  readonly name: string;
  readonly simulator: Simulator;
  readonly release?: Release | undefined;
  readonly remedies: boolean;
  /** In milliseconds. */
  readonly timeout: number;
}

const ORDER: readonly DiagnosedCase['outcome'][] = ['stuck', 'undecided', 'recovers', 'harmless', 'recovered'];

export function diagnoseDocuments(
  documents: readonly Document[],
  { name, simulator, release, remedies, timeout }: Settings,
): { result: Result; scenario: Scenario | undefined } {
  const started = performance.now();
  const facts = readEvidence(documents);
  const picture = drawPicture(facts);
  const installed = release ? ({ release, basis: 'given', quotes: [] } as const) : installedRelease(facts);
  const outOfTime = (): boolean => performance.now() - started > timeout;
  const inquiry: Inquiry = { picture, simulator, installed, plausible: plausibleReleases(facts), outOfTime };
  const states = new Map([...picture.dossiers].map(([key, dossier]) => [key, stateOf(picture, dossier)]));
  const failing = failingObjects(picture, states);
  const suspects = [
    ...clusterTroubles(picture),
    ...failing,
    ...unobservedChanges(picture, states),
    ...quietTroubles(picture),
    ...repeatedWork(picture),
    ...unexplained(picture, states),
  ];
  if (suspects.length === 0) requireEvidence(picture, documents);
  const conclusions: Conclusion[] = [];
  const accused = new Set<ObjectKey>();
  const consider = (suspect: Suspect): void => {
    const conclusion = conclude(inquiry, suspect, remedies);
    if (!conclusion) return;
    conclusions.push(conclusion);
    for (const key of keysOf(suspect)) accused.add(key);
  };
  suspects.forEach(consider);
  // With something plainly wrong, what merely could be is noise.
  const looksWell = conclusions.every(({ diagnosed }) => diagnosed.outcome === 'recovers');
  for (const suspect of looksWell ? possibleTroubles(picture) : []) if (!accused.has(suspect.key)) consider(suspect);
  conclusions.sort((a, b) => ORDER.indexOf(a.diagnosed.outcome) - ORDER.indexOf(b.diagnosed.outcome));
  const cases = [
    ...conclusions.map(({ diagnosed }) => diagnosed),
    ...beyondTheModels(picture, states, conclusions.length > 0),
    ...unreadEvidence(picture),
    ...harmlessLines(inquiry),
    ...recoveries(states, new Set([...failing.flatMap(keysOf), ...accused])),
  ];
  const healthy = [...states].filter(([key, { ready }]) => ready && isFluxKey(key) && !accused.has(key));
  const blind = !cases.some(({ outcome }) => outcome !== 'harmless') && healthy.length === 0;
  const scenario = conclusions.find((conclusion) => conclusion.scenario)?.scenario;
  const result: Result = {
    name,
    mode: 'diagnose',
    flux: scenario?.flux ?? installed?.release.flux ?? null,
    verdict: blind ? 'inconclusive' : verdictOf(cases),
    complete: !outOfTime(),
    bounds: {},
    assumptions: [...new Set(conclusions.flatMap(({ assumptions }) => assumptions))],
    notes: [...(blind ? [NO_STATUS] : []), ...conclusions.flatMap(({ notes }) => notes), ...gapsIn(picture, accused)],
    seed: null,
    findings: conclusions.flatMap(({ findings }) => findings),
    expectations: { passed: 0, failed: [] },
    diagnosis: { cases, healthy: healthy.map(([key]) => displayKey(key)) },
    stats: {
      states: 0,
      transitions: 0,
      runs: conclusions.reduce((sum, { runs }) => sum + runs, 0),
      milliseconds: Math.round(performance.now() - started),
    },
  };
  // Tables name objects too, and a name is no secret.
  facts.secrets.collect([...picture.dossiers.keys()].map((object) => ({ object })));
  return { result: facts.secrets.mask(result), scenario: scenario && withoutSecrets(scenario, facts.secrets) };
}

const keysOf = ({ key, victims, alike = [] }: Suspect): ObjectKey[] => [key, ...victims, ...alike];

const NO_STATUS = 'Nothing here shows how any Flux object stands. Add the output of: flux get all --all-namespaces';

function verdictOf(cases: readonly DiagnosedCase[]): Verdict {
  if (cases.some(({ outcome }) => outcome === 'stuck')) return 'violated';
  return cases.some(({ outcome }) => outcome === 'undecided') ? 'inconclusive' : 'holds';
}

function requireEvidence({ facts }: Picture, documents: readonly Document[]): void {
  const { sightings, logs, audits, listings, revisions, resources } = facts;
  const listsFlux = resources.some(({ group }) => group.endsWith('fluxcd.io'));
  if (listsFlux || [sightings, logs, audits, listings, revisions].some((found) => found.length > 0)) return;
  const cause =
    'has no objects, tables or controller logs to diagnose. Paste the output of "flux get all -A", "kubectl get KIND NAME -o yaml" or "flux logs"';
  throw new InputError(cause, { file: documents.map(({ file }) => file).join(', ') || 'the input' });
}
