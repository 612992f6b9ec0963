import { parse } from 'yaml';
import type { Scenario } from '../../model/world/scenario.js';
import { analyse } from '../../src/analysis/analyse.js';
import { ClusterSystem } from '../../src/analysis/cluster-system.js';
import { investigate } from '../../src/diagnose/diagnosis.js';
import { seenIn } from '../../src/diagnose/watch.js';
import { Checker } from '../../src/engine/checker.js';
import { HOUR } from '../../src/engine/duration.js';
import type { Finding, Result } from '../../src/report/report.js';
import { parseScenario } from '../../src/scenario/load.js';
import { saveScenario } from '../../src/scenario/save.js';
import { printCluster, printGit } from './print-cluster.js';

export interface RoundTrip {
  readonly finding: Finding;
  readonly evidence: string;
  readonly result: Result;
  /** The first case names the root, and what became of it is its outcome or that of a candidate. */
  readonly sameRoot: boolean;
  /** The case has no other candidate outcome, and no doubt. */
  readonly decided: boolean;
  /** The saved scenario meets its expectations and, unless the case recovers, has a finding on that root. */
  readonly replays: boolean;
}

/** Gets a scenario stuck, prints the cluster, and diagnoses the print. Undefined if a replay does not get it stuck. */
export function roundTrip(scenario: Scenario, { withGit = false } = {}): RoundTrip | undefined {
  const { findings } = analyse(scenario, 'replay', { remedies: false }).result;
  if (!findings[0]) return undefined;
  const evidence = printStuck(scenario, findings[0]) + (withGit ? printGit(scenario) : '');
  const { result, scenario: rebuilt } = diagnosePrint(scenario, evidence);
  const [first] = result.diagnosis?.cases ?? [];
  const finding = findings.find(({ object }) => object === first?.object) ?? findings[0];
  const outcome = finding.property === 'recovers-within' ? 'recovers' : 'stuck';
  const decided = first?.outcome === outcome;
  const isCandidate = first?.outcome === 'undecided' && first.candidates.some((each) => each.outcome === outcome);
  const sameRoot = first?.object === finding.object && (decided || isCandidate);
  const saved = rebuilt && parseScenario(parse(saveScenario(rebuilt)));
  const again = saved && analyse(saved, 'replay', { remedies: false }).result;
  const found =
    first?.outcome === 'recovers' || again?.findings.some(({ object }) => object === finding.object) === true;
  return {
    finding,
    evidence,
    result,
    sameRoot,
    decided,
    replays: sameRoot && found && again?.expectations.failed.length === 0,
  };
}

/** The diagnosis of a scenario's print an hour after it has settled. Undefined if a replay does not hold. */
export function diagnoseHealthy(scenario: Scenario): Result | undefined {
  if (analyse(scenario, 'replay', { remedies: false }).result.findings.length > 0) return undefined;
  const system = new ClusterSystem(scenario);
  const { instants } = new Checker(system).confirm(system.boot()).run;
  return diagnosePrint(scenario, printCluster(scenario, seenIn(instants), (instants.at(-1)?.at ?? 0) + HOUR)).result;
}

const diagnosePrint = ({ name }: Scenario, text: string): ReturnType<typeof investigate> =>
  investigate([{ file: name, text }], { remedies: false, timeout: HOUR });

/** A state that lasts is printed an hour into its loop, and one that passes when it violates the property. */
function printStuck(scenario: Scenario, finding: Finding): string {
  const system = new ClusterSystem(scenario);
  const { run, violations } = new Checker(system).confirm(system.boot());
  const violation = violations.find(({ property }) => property.name === finding.property);
  const passing = finding.property === 'recovers-within' ? violation?.instant : undefined;
  const instants = passing === undefined ? run.instants : run.instants.slice(0, passing + 1);
  const now = (instants.at(-1)?.at ?? 0) + (passing === undefined ? HOUR : 0);
  return printCluster(scenario, seenIn(instants), now);
}
