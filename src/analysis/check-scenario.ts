import { Budget } from '../engine/budget.js';
import type { Proof, ProofOptions } from '../engine/prove.js';
import type { Boot } from '../engine/system.js';
import { type Investigation, isRestless, withoutRepeats } from './investigation.js';
import { DEFAULT_MAX_STATES } from './options.js';

/** Once there is something to report, the search for more gets only this many states. */
const STATES_AFTER_A_FINDING = 30_000;

function prove(investigation: Investigation, boot: Boot, hooks: Pick<ProofOptions, 'counts' | 'onWitness'>): Proof {
  const { prover, ledger, options } = investigation;
  const hasNews = ledger.cases.some(({ finding }) => !finding.known);
  const maxStates = options.maxStates ?? (hasNews ? STATES_AFTER_A_FINDING : DEFAULT_MAX_STATES);
  const budget = new Budget({ ...prover.limits, maxStates });
  const proof = prover.prove(boot, { budget, reduce: options.reduce ?? true, known: ledger.shown, ...hooks });
  ledger.stats.states += budget.states;
  ledger.stats.transitions += budget.transitions;
  ledger.countJudged(proof.searched?.judged ?? []);
  for (const doubt of proof.doubts) ledger.doubts.add(doubt);
  return proof;
}

export function checkScenario(investigation: Investigation): void {
  const { system, ledger } = investigation;
  const { timeline } = system.scenario;
  investigation.runByDefault();
  const { searched } = prove(investigation, system.boot(), {
    counts: (breach) => investigation.counts(breach, timeline),
    onWitness: (witness) => investigation.add({ witness, timeline }),
  });
  for (const entry of [...ledger.cases]) {
    const { root } = entry.cause;
    const isAlways = !entry.witness.schedule && searched && !searched.limit && searched.isInevitable(root);
    if (entry.witness.schedule || (root.instant === undefined && searched && !searched.limit)) {
      ledger.amend(entry, { occurs: isAlways ? 'always' : 'in-some-orders' });
    }
  }
  if (!investigation.suspectsRestlessness) return;
  const ending = withoutRepeats(timeline);
  prove(investigation, system.boot({ timeline: ending }), {
    counts: isRestless,
    onWitness: (witness) => investigation.addRestless({ witness, timeline: ending }),
  });
}
