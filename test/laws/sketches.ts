import fc from 'fast-check';

/** A scenario in a few words, so that a failing one shrinks well and is short to print. */
export type Sketch = FluxSketch | OwnSketch;
export type FluxSketch = Drawn<typeof gitSketches | typeof helmSketches>;
export type OwnSketch = Drawn<typeof ownSketches>;
type Drawn<Of> = Of extends fc.Arbitrary<infer Value> ? Value : never;

/** Times are in seconds. With a `width`, the step has a window. */
export interface Event {
  readonly what: string;
  readonly at: number;
  readonly width: number;
}

const oneOf = fc.constantFrom;
const rarely = <Value>(...values: Value[]) =>
  fc.oneof({ weight: 3, arbitrary: fc.constant(undefined) }, oneOf(...values));

/** Few times, on and off the intervals' grid, so that steps often meet each other and timers. */
const events = (...stories: string[][]): fc.Arbitrary<Event[]> => {
  const timing = fc.record({ at: oneOf(60, 120, 120, 150, 300), width: oneOf(0, 0, 60, 90) });
  const event = fc.tuple(oneOf(...stories.flat()), timing).map(([what, when]) => ({ what, ...when }));
  // The second step comes in the first one's window, at one of its ends, or after it.
  const story = fc
    .tuple(oneOf(...stories), oneOf(60, 120, 300), oneOf(60, 0, 90), oneOf(0, 30, 60))
    .map(([whats, at, width, gap]) =>
      whats.map((what, index) => ({ what, at: at + index * gap, width: index === 0 ? width : 0 })),
    );
  return fc.oneof(
    fc.array(event, { maxLength: 2 }),
    { weight: 2, arbitrary: story },
    fc.tuple(story, event).map(([some, one]) => [...some, one]),
  );
};

const ofFlux = {
  flux: oneOf(undefined, '0.38.0', '2.1.0', '2.4.0'),
  /** When the source's Secret arrives, if it needs one. */
  secret: fc.oneof(fc.constant(undefined), oneOf({ at: 0, width: 0 }, { at: 100, width: 60 }, { at: 400, width: 0 })),
  interval: oneOf(300, 120, 60, 1200, 3600),
  recoversWithin: oneOf(undefined, undefined, undefined, 20, 45, 100),
};

const gitSketches = fc.record({
  family: fc.constant('git' as const),
  ...ofFlux,
  hasDependent: fc.boolean(),
  events: events(
    ['break', 'mend'],
    ['delete source', 'apply source'],
    ['delete app', 'apply app'],
    ['commit', 'restart'],
    ['down', 'up'],
    ['suspend', 'resume'],
    ['restart source'],
  ),
  fault: fc.oneof({ weight: 2, arbitrary: fc.constant(undefined) }, rarely('restart', 'outage')),
});

const helmSketches = fc.record({
  family: fc.constant('helm' as const),
  ...ofFlux,
  events: events(
    ['restart', 'edit'],
    ['edit', 'restart'],
    ['delete source', 'apply source'],
    ['delete app', 'apply app'],
    ['down', 'up'],
    ['publish', 'restart source'],
  ),
  fault: fc.oneof({ weight: 2, arbitrary: fc.constant(undefined) }, rarely('restart', 'outage')),
});

const ownSketches = fc.record({
  family: fc.constant('own' as const),
  readsCache: fc.boolean(),
  ownsChild: fc.boolean(),
  skipsHandled: fc.boolean(),
  period: oneOf(undefined, 60, 90),
  /** It needs a Secret, which it does not watch, and answers its absence so. */
  withoutSecret: oneOf(undefined, undefined, 'error', 'poll', 'give up'),
  secret: oneOf({ at: 0, width: 0 }, { at: 0, width: 30 }, { at: 100, width: 60 }),
  /** Another controller rewrites a status without pause. */
  spins: fc.oneof(fc.constant(undefined), rarely(true)),
  within: oneOf(undefined, 20, 70),
  events: events(['delete app', 'apply app'], ['edit', 'restart'], ['delete child'], ['edit', 'apply app']),
  fault: fc.oneof(fc.constant(undefined), rarely('restart'), oneOf(undefined, 'apiError', 'slowCall', 'stall')),
});

/** A spinning controller, or a fault in Flux, multiplies the states. So it gets a shorter story. */
const shortened = <Of extends Sketch>(sketch: Of): Of => ({
  ...sketch,
  events: sketch.events.slice(0, 1).map((event) => ({ ...event, width: 0 })),
});

export const fluxSketches: fc.Arbitrary<FluxSketch> = fc
  .oneof(gitSketches, helmSketches)
  .map((sketch) => (sketch.fault ? shortened(sketch) : sketch));
export const sketches: fc.Arbitrary<Sketch> = fc.oneof(
  { weight: 2, arbitrary: fluxSketches },
  ownSketches.map((sketch) => (sketch.spins ? shortened({ ...sketch, fault: undefined }) : sketch)),
);

/** What is added to a scenario, and can't affect what it had. */
export const additions = fc.record({
  unrelated: oneOf(0, 1, 4),
  dependents: oneOf(0, 1, 4),
  addsProperty: fc.boolean(),
});
export type Addition = Drawn<typeof additions>;
