import type { Weighed } from '../../../model/flux/errors/weigh.js';
import { fluxKindOf } from '../../../model/flux/kinds.js';
import { compareVersions } from '../../../model/flux/releases.js';
import { displayKey, type KubeObject } from '../../../model/kubernetes/object.js';
import type { Scenario } from '../../../model/world/scenario.js';
import { formatDuration, MINUTE, SECOND } from '../../engine/duration.js';
import { assumptionsIn } from '../../report/assumptions.js';
import type { Assumption, Candidate, DiagnosedCase, Finding, Quote, Remedy } from '../../report/report.js';
import { liveAt, writtenOf } from '../read/cluster-evidence.js';
import { UNNAMED } from '../read/facts.js';
import { getCommand, IN_FULL } from '../rebuild/commands.js';
import type { Symptom } from '../symptoms/symptom.js';
import { candidateOf, fromIndex, knownCauses, MISTAKE, MOST_CANDIDATES } from './candidates.js';
import { type Inquiry, tryHypotheses } from './explain.js';
import { recovers, type Trial } from './trial.js';

export interface Conclusion {
  readonly diagnosed: DiagnosedCase;
  readonly findings: readonly Finding[];
  /** The likeliest reconstruction. */
  readonly scenario?: Scenario;
  readonly assumptions: readonly Assumption[];
  readonly runs: number;
}

/** A trial that reproduces the evidence, with what a replay of it finds. */
interface Judged extends Trial {
  readonly findings: readonly Finding[];
  readonly assumptions: readonly Assumption[];
}

const sentenceOn = ({ key, description }: Symptom): string =>
  `${displayKey(key)} ${description.trimEnd()}`.replace(/\.?$/, '.');
const unknownOf = ({ hypothesis }: Trial) => hypothesis.unknown ?? (hypothesis.isShown ? 'absent' : null);
const involvedIn = ({ key, affected = [] }: Symptom): string[] => [key, ...affected].map(displayKey);

/** The diagnosis of one symptom. Undefined if it is tentative and no run reproduces it. */
export function conclusionOn(inquiry: Inquiry, symptom: Symptom, remedies: boolean): Conclusion | undefined {
  const { fitting, runs, cutShort } = tryHypotheses(inquiry, symptom);
  const { explanation, key } = symptom;
  const known =
    explanation || symptom.message
      ? knownCauses(inquiry, explanation, [key, ...symptom.draft().manifests.keys()])
      : ownerOf(symptom);
  const rivals = rivalsOf(inquiry, symptom, fitting, known);
  // A remedy has an outcome only if every candidate can be run.
  const triesRemedies = remedies && rivals.length === 0 && !symptom.doubt && !fitting.some(recovers);
  const lasting = fitting.filter((trial) => !recovers(trial)).slice(0, MOST_CANDIDATES);
  const placeOf = (trial: Trial): number => known.findIndex(({ as }) => as === unknownOf(trial));
  const judged = [...lasting.sort((a, b) => placeOf(a) - placeOf(b)), ...fitting.filter(recovers)]
    .map((trial) => judge(inquiry, symptom, trial, triesRemedies))
    .filter((trial) => recovers(trial) || trial.findings.length > 0);
  const [best] = judged;
  if (!best && symptom.tentative && !cutShort) return undefined;
  const outcome = cutShort || symptom.doubt ? 'undecided' : outcomeOf(symptom, judged, rivals);
  const object = (outcome === 'stuck' && best?.findings[0]?.object) || displayKey(symptom.key);
  const involved = [...involvedIn(symptom), ...(symptom.alike ?? []).map(displayKey)];
  const candidates = ranked(symptom, judged, known, best ? rivals : known);
  const indexed = fromIndex(symptom.explanation, symptom.key);
  const within =
    outcome === 'recovers' ? roundedUp(Math.max(...judged.map(({ fit }) => fit?.endsWithin ?? 0))) : undefined;
  const remark = cutShort ? 'Time ran out before every cause was tried.' : symptom.doubt;
  const diagnosed: DiagnosedCase = {
    object,
    affects: involved.filter((other) => other !== object),
    outcome,
    summary: [sentenceOn(symptom), earlierError(symptom), askedFor(inquiry, symptom), remark].filter(Boolean).join(' '),
    ...indexed,
    ...(best && outcome === 'stuck' && { waiting: 'Waiting will not help: on the models it stays so.' }),
    ...(!within && judged.some(recovers) && { waiting: 'Whether waiting helps depends on which is the cause.' }),
    ...(within && { within, fix: undefined, waiting: `It will recover by itself within ${within}.` }),
    evidence: evidenceOf(symptom, best),
    candidates,
    next: nextCommands(inquiry, symptom, judged, candidates, indexed.next),
  };
  const findings = (outcome === 'stuck' ? (best?.findings ?? []) : []).map((found, index) => ({
    ...found,
    affects: involved.filter((other) => other !== found.object),
    explanation: [
      best?.hypothesis.isShown ? '' : 'Inferred:',
      best?.hypothesis.text,
      'In a simulation of that:',
      found.explanation,
    ]
      .slice(best?.hypothesis.text ? 0 : 3)
      .join(' ')
      .trim(),
    remedies: found.remedies.flatMap((remedy) =>
      agreed(
        inquiry,
        remedy,
        judged.map(({ findings }) => findings[index]),
      ),
    ),
  }));
  return {
    diagnosed,
    findings,
    scenario: best && described(symptom, best),
    // That a stand-in is healthy is what a stand-in means.
    assumptions: best?.assumptions.filter((assumption) => !JSON.stringify(assumption).includes(UNNAMED)) ?? [],
    runs,
  };
}

/** The meaning may be that of an error which the present message hides. */
function earlierError({ explanation, description }: Symptom): string | undefined {
  const message = explanation?.message.trim();
  return message && !description.includes(message) ? `Earlier it reported: ${message}`.replace(/\.?$/, '.') : undefined;
}

/** Some messages say that a remote lacks something, and not what. */
function askedFor({ cluster }: Inquiry, { key, needs, description }: Symptom): string | undefined {
  const written = needs?.includes('lacking') ? writtenOf(cluster.objects.get(key)) : undefined;
  const asked = (written && fluxKindOf(key)?.selections?.(written.object as KubeObject)) ?? [];
  const named = asked.filter(({ wanted }) => wanted);
  if (named.length === 0 || named.some(({ wanted = '' }) => description.includes(wanted.replace(/^\.\//, ''))))
    return undefined;
  return `It asks for ${named.map(({ noun, wanted }) => `the ${noun} ${wanted}`).join(' and ')}.`;
}

function ownerOf({ leftover }: Symptom): Weighed[] {
  const text = `The field manager ${leftover?.owner?.manager} also owns it, so it stays when Git drops it.`;
  return leftover?.owner ? [{ text, fix: 'Remove the field from the live object.', as: 'coOwned', weight: 0 }] : [];
}

/** The known causes that no run stands for. If the evidence itself backs the best run, only those with a sign for them. */
function rivalsOf(
  { cluster }: Inquiry,
  symptom: Symptom,
  fitting: readonly Trial[],
  known: readonly Weighed[],
): Weighed[] {
  const best = fitting[0]?.hypothesis;
  const isBacked = best?.quotes?.length || (best?.idea === '' && writtenOf(cluster.objects.get(symptom.key)));
  const isPassing = best && symptom.explanation?.site.causes?.every(({ as, given }) => as || given);
  return known.filter(({ as, weight, signs }) => {
    if (as && fitting.some(({ hypothesis }) => hypothesis.unknown === as)) return false;
    return isBacked || isPassing ? weight >= 1 && weight < MISTAKE && !as && !signs : true;
  });
}

function judge({ simulator }: Inquiry, symptom: Symptom, trial: Trial, remedies: boolean): Judged {
  if (recovers(trial)) return { ...trial, findings: [], assumptions: [] };
  const result = simulator.judge(trial.scenario, { remedies, treatments: trial.treatments });
  const involved = involvedIn(symptom);
  const bearing = result.findings.filter(
    ({ property, object, affects }) =>
      (symptom.blamesCluster && property === symptom.property) ||
      [object, ...affects].some((other) => involved.includes(other)),
  );
  const leads = ({ property }: Finding): number => Number(property === symptom.property);
  return { ...trial, findings: bearing.toSorted((a, b) => leads(b) - leads(a)), assumptions: assumptionsIn(result) };
}

function outcomeOf({ explanation, isQuoted }: Symptom, judged: readonly Judged[], rivals: readonly Weighed[]) {
  const stuck = judged.filter((trial) => !recovers(trial));
  const isLasting =
    !/wrapper|routine/.test(explanation?.site.role ?? '') &&
    explanation?.sequel?.retry !== 'passing' &&
    /stalled|futile/.test(explanation?.retry ?? '');
  if (judged.length === 0) return isLasting && !isQuoted ? 'stuck' : 'undecided';
  if (stuck.length === 0) return rivals.length === 0 ? 'recovers' : 'undecided';
  const roots = new Set(stuck.map(({ findings }) => findings[0]?.object));
  return stuck.length === judged.length && roots.size === 1 ? 'stuck' : 'undecided';
}

/** What the run itself says of the cause, where neither the hypothesis nor the message does. */
function plainly({ blamesCluster }: Symptom, trial: Judged): string | undefined {
  const { text, isShown } = trial.hypothesis;
  if (text && !blamesCluster && (!isShown || recovers(trial))) return undefined;
  if (recovers(trial)) return 'A healthy cluster passes through this state.';
  // The simulated message is left out, since the real one is at hand.
  const sentences = trial.findings[0]?.explanation.split(/(?<=\.) (?=\w)/) ?? [];
  // That something is absent says little without the workload that needs it.
  if (text && !blamesCluster) return sentences.filter((sentence) => sentence.includes("can't start without")).join(' ');
  const telling = sentences.filter(
    (sentence) => !/ is Ready=|tries again|no further reconcile|has stalled/.test(sentence),
  );
  // Only a registry's tags are ever in the evidence. What any other remote has is made up.
  return telling
    .map((sentence) => sentence.replace(/^(Nothing matches the (?!tag range).*): its source has .*/, '$1.'))
    .join(' ');
}

/** Runs take the place of the known causes that they stand for. One that recovers comes last. */
function ranked(
  symptom: Symptom,
  judged: readonly Judged[],
  known: readonly Weighed[],
  rivals: readonly Weighed[],
): Candidate[] {
  const object = displayKey(symptom.key);
  const simulated = judged.flatMap((trial) => {
    const {
      hypothesis,
      findings: [finding],
      release,
    } = trial;
    const cause = recovers(trial) ? undefined : known.find(({ as }) => as === unknownOf(trial));
    const slip = hypothesis.isShown ? known.find(({ weight }) => weight === MISTAKE) : undefined;
    const text = [
      (hypothesis.isGeneral && cause?.text) || hypothesis.text,
      slip?.text,
      plainly(symptom, trial),
      trial.assumesRelease && `This is so on Flux ${release.flux}.`,
    ]
      .filter(Boolean)
      .join(' ');
    if (!text) return [];
    const candidate: Candidate = {
      object: finding?.object ?? object,
      cause: text,
      fix: (slip ?? cause)?.fix,
      flux: release.flux,
      outcome: recovers(trial) ? 'recovers' : 'stuck',
      basis: hypothesis.isShown ? 'shown' : 'simulated',
    };
    return [{ candidate, place: recovers(trial) ? known.length : cause ? known.indexOf(cause) : -1 }];
  });
  const listed = (simulated.length > 0 ? rivals : known).map((cause) => ({
    candidate: candidateOf(object, cause),
    place: known.indexOf(cause),
  }));
  return [...simulated, ...listed]
    .sort((a, b) => a.place - b.place)
    .slice(0, MOST_CANDIDATES)
    .map(({ candidate }) => candidate);
}

/** A remedy as far as the evidence bears it out: not if it rests on a stand-in, and undecided if the candidates differ. */
function agreed({ installed, cluster }: Inquiry, remedy: Remedy, findings: readonly (Finding | undefined)[]): Remedy[] {
  const isInvented = remedy.changes?.some(
    ({ was, value }) => was !== undefined && typeof value === 'string' && !cluster.facts.text.includes(value),
  );
  if ((remedy.action === 'upgrade' && !installed) || isInvented || JSON.stringify(remedy).includes(UNNAMED)) return [];
  const same = findings.map((finding) =>
    finding?.remedies.find(
      ({ action, command }) => command === remedy.command || (action === 'upgrade' && action === remedy.action),
    ),
  );
  const isShared = same.every((other) => other?.outcome === remedy.outcome);
  const latest = same.reduce((a, b) => (a?.to && b?.to && compareVersions(b.to, a.to) > 0 ? b : a), remedy);
  return [
    isShared
      ? (latest ?? remedy)
      : { ...remedy, outcome: 'inconclusive', warning: 'that depends on which candidate is the cause' },
  ];
}

/** Adds a description, and an `expect` step for the condition that the evidence shows. */
function described(symptom: Symptom, { scenario, hypothesis, fit }: Trial): Scenario {
  const description = `${sentenceOn(symptom)} ${hypothesis.text}`.trim();
  if (!fit?.ready || fit.ready.status === 'True') return { ...scenario, description };
  const expectation = {
    about: 'condition',
    object: symptom.key,
    condition: 'Ready',
    status: fit.ready.status,
  } as const;
  const step = { at: fit.at, action: { type: 'expect', expectation } } as const;
  return { ...scenario, description, timeline: [...scenario.timeline, step] };
}

function roundedUp(milliseconds: number): string {
  const unit = milliseconds > MINUTE ? MINUTE : SECOND;
  return formatDuration(Math.max(1, Math.ceil(milliseconds / unit)) * unit);
}

function evidenceOf({ observations, explanation, background = [] }: Symptom, best: Judged | undefined): Quote[] {
  const [own, ...others] = observations.map(({ quotes }) => quotes);
  const quotes = [
    own ?? [],
    explanation?.quote ?? [],
    best?.hypothesis.quotes ?? [],
    background,
    ...(best ? others : []),
  ].flat();
  return [...new Map(quotes.map((quote) => [`${quote.file}:${quote.line}:${quote.text}`, quote])).values()];
}

function nextCommands(
  { cluster, installed }: Inquiry,
  symptom: Symptom,
  judged: readonly Judged[],
  candidates: readonly Candidate[],
  indexed: readonly string[],
): string[] {
  const version =
    judged.length > 0 && (installed === undefined || installed.basis === 'stated') ? ['flux version'] : [];
  if (symptom.settledBy) return [symptom.settledBy, ...version];
  if (candidates.length === 1 && candidates[0]?.basis === 'shown') return version;
  const checks = judged.flatMap(({ hypothesis }) => hypothesis.check ?? []);
  const itself = liveAt(cluster, symptom.key) ? [] : [getCommand(symptom.key, IN_FULL)];
  return [...new Set([...(checks.length > 0 ? checks : indexed), ...itself, ...version])];
}
