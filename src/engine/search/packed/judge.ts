import type { PropertyVerdict } from '../../step/space.js';
import type { Property } from '../../system.js';
import { violationKey } from '../../violation.js';
import { Decisions } from './decisions.js';
import type { PackedStates } from './packed-states.js';

/** One property's judgement of the packed state in hand. */
export class Judge {
  private readonly decisions = new Decisions<readonly PropertyVerdict[]>();
  private readonly verdicts = new Map<string, PropertyVerdict>();

  constructor(
    readonly property: Property,
    private readonly states: PackedStates,
  ) {}

  /** What is not well, or what happens of a `sometimes`. Equal verdicts are one object. */
  remarks(): readonly PropertyVerdict[] {
    return this.decisions.find(this.states.layout.numbers) ?? this.judge();
  }

  private judge(): readonly PropertyVerdict[] {
    const { property, states, verdicts } = this;
    return states.decide(this.decisions, ({ view }) => {
      const judgements = property.judge?.(view) ?? [];
      if (judgements.length > 0) states.space.judged.add(property);
      return judgements
        .filter(({ status }) => status !== 'ok' || property.mode === 'sometimes')
        .map(({ subject, status }) => {
          const key = violationKey({ property, subject }) + status;
          if (!verdicts.has(key)) verdicts.set(key, { property, subject, status });
          return verdicts.get(key) as PropertyVerdict;
        });
    });
  }
}
