import { ModelMistake } from '../../src/engine/errors.js';

/** The parts of the world that cost states, and so are modelled only for a design that can tell the difference. */
export interface Needs {
  /** It names Pods or volume claims. */
  readonly pods: boolean;
  /** It reads the clock. */
  readonly clock: boolean;
  /** The ages, in milliseconds, at which it treats a time differently. They are kept by what holds the time. */
  readonly ages: Readonly<Record<string, readonly number[]>>;
}

const NO_NEEDS: Needs = { pods: false, clock: false, ages: {} };
const MOST_AGES = 8;

/** What one analysis models. If the design turns out to need more, the analysis ends, and `revised` starts the next. */
export class Modelled {
  revised: Needs | undefined;

  constructor(readonly needs: Needs = NO_NEEDS) {}

  require(part: 'pods' | 'clock'): void {
    if (!this.needs[part]) this.revise({ [part]: true });
  }

  agesOf(holder: string): readonly number[] {
    return this.needs.ages[holder] ?? [];
  }

  requireAges(holder: string, wanted: readonly number[]): void {
    const known = this.agesOf(holder);
    const ages = [...new Set([...known, ...wanted])].sort((a, b) => a - b);
    if (ages.length > MOST_AGES) {
      throw new ModelMistake(
        `tells more than ${MOST_AGES} ages of a time apart: compare an age with a fixed duration, and don't compute with it`,
      );
    }
    if (ages.length > known.length) this.revise({ ages: { ...this.needs.ages, [holder]: ages } });
  }

  private revise(change: Partial<Needs>): never {
    this.revised = { ...this.needs, ...change };
    throw new ModelMistake(`needs more than the search has modelled: ${Object.keys(change)}`);
  }
}
