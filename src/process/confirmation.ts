import type { InjectedFault } from '../../model/world/programs.js';
import { describeFaults, identityOf, isDifference, shows } from './findings.js';
import type { Observed } from './judge.js';
import type { RunRecord } from './run.js';

/** A race need not go the same way twice, so a violation gets this many runs to show again. */
const REPEATS = 3;

export type Confirmation =
  /** `run` has only the faults that the violation needs. */
  | { readonly is: 'confirmed'; readonly run: RunRecord }
  /** It is a difference that runs without faults have too. */
  | { readonly is: 'chance' }
  | { readonly is: 'seen-once' };

export const struckIn = ({ faults, struck }: RunRecord): InjectedFault[] => faults.filter((fault) => struck.has(fault));

/** Finds out whether a violation happens again, and which faults it needs. */
export class Confirmer {
  /** The last attempt at each violation. The next waits for it, and is not made if that one decides. */
  private readonly attempts = new Map<string, Promise<Confirmation>>();
  private readonly seenOnce = new Map<string, string>();
  private controls: Promise<RunRecord[]> | undefined;

  constructor(private readonly runWith: (faults: readonly InjectedFault[]) => Promise<RunRecord>) {}

  /** A sentence for each violation that was seen, and never decided. */
  get doubts(): string[] {
    return [...this.seenOnce.values()];
  }

  /** `repeats` has the further runs with the same faults, which all of a run's violations share. */
  confirm(run: RunRecord, violation: Observed, repeats: RunRecord[]): Promise<Confirmation> {
    const identity = identityOf(violation);
    const attempt = async (earlier?: Confirmation): Promise<Confirmation> => {
      if (earlier && earlier.is !== 'seen-once') return earlier;
      const { property, detail } = violation;
      const doubt = `${property.name} was violated in one run ${describeFaults(struckIn(run))}, but in no other: ${detail}`;
      if (!earlier) this.seenOnce.set(identity, doubt);
      const confirmation = await this.decide(run, violation, repeats);
      if (confirmation.is !== 'seen-once') this.seenOnce.delete(identity);
      return confirmation;
    };
    const next = this.attempts.get(identity)?.then(attempt) ?? attempt();
    this.attempts.set(identity, next);
    return next;
  }

  private async decide(run: RunRecord, violation: Observed, repeats: RunRecord[]): Promise<Confirmation> {
    const isShownBy = (runs: readonly RunRecord[]): boolean => runs.some((each) => shows(each, violation));
    while (repeats.length < REPEATS && !isShownBy(repeats)) repeats.push(await this.runWith(struckIn(run)));
    if (isDifference(violation)) {
      // The first two runs without faults may have agreed by chance.
      this.controls ??= Promise.all(Array.from({ length: REPEATS }, () => this.runWith([])));
      if (isShownBy(await this.controls)) return { is: 'chance' };
    }
    return isShownBy(repeats) ? { is: 'confirmed', run: await this.shrink(run, violation) } : { is: 'seen-once' };
  }

  private async shrink(run: RunRecord, violation: Observed): Promise<RunRecord> {
    let least = run;
    for (const fault of run.struck) {
      const others = struckIn(least).filter((other) => other !== fault);
      const without = others.length > 0 && least.struck.has(fault) ? await this.runWith(others) : undefined;
      if (without && shows(without, violation)) least = without;
    }
    return least;
  }
}
