// Judges the times of a run by clocks of its own. It imports nothing, so it shares no mistake with the engine.

export interface ShownFact {
  readonly kind: string;
  readonly actor?: string;
  readonly by?: string;
  readonly level?: string;
  readonly text?: string;
  readonly failures?: number;
  readonly next?: number;
  readonly object?: string;
  readonly after?: { status?: { conditions?: readonly { type: string; status: string }[] } } | null;
}

/** An instant of a trace. `idle` makes it `count` instants, or without a count endless ones. */
export interface Shown {
  readonly at: number;
  readonly steps: readonly { readonly label: string; readonly facts: readonly ShownFact[] }[];
  readonly idle?: { readonly every: number; readonly count?: number; readonly isLate?: boolean };
}

export interface ShownRun {
  readonly before: readonly Shown[];
  readonly loop: readonly Shown[];
  /** Absent for a run that ends at its violation, and 0 if only idle timers or a livelock are left. */
  readonly period?: number;
}

export interface Rules {
  readonly timeline: readonly { at?: number; latest?: number; action: { type: string; controller?: string } }[];
  /** The processes whose queue drops a key's timer when an event queues the key. */
  readonly priorityQueues: readonly string[];
}

interface Clock {
  readonly earliest: number;
  readonly latest: number;
  /** It is a healthy object's interval, whose idle firing may be late. */
  readonly mayDrift?: boolean;
}

/** From docs/properties.md. */
const LASTING_FAULTS = [
  { kind: 'slowCall', begins: /call is slow/, longest: 60_000 },
  { kind: 'stall', begins: /informer stalls/, longest: 300_000 },
  { kind: 'outage', begins: /goes down/, longest: 300_000 },
];
const SHORTEST_FAULT = 1000;
const LAPS = 2;

const factsIn = ({ steps }: Shown): ShownFact[] => steps.flatMap(({ facts }) => facts);

/** A timer that only idles in the loop keeps its own period, which need not divide the loop's. */
function lapsOf({ loop, period }: ShownRun): Shown[] {
  if (!period) return [...loop];
  const keyOf = ({ steps }: Shown) =>
    steps.map(({ label }) => /(\S+): earliest-requeue/.exec(label)?.[1]).find(Boolean);
  const active = loop.filter(({ idle }) => !idle || idle.isLate).flatMap(factsIn);
  const inStep = new Set(active.filter(({ kind }) => kind === 'result').map(({ by }) => by));
  // A timer with a long period may first fire some laps later, and the loop must reach that far.
  const times = loop.map(({ at }) => at);
  const laps = LAPS + Math.floor((Math.max(...times) - Math.min(...times)) / period);
  return loop.flatMap((instant) => {
    const { at, idle } = instant;
    if (!idle || inStep.has(keyOf(instant)))
      return Array.from({ length: laps }, (_, lap) => ({ ...instant, at: at + lap * period }));
    const isFirst = loop.find((each) => each.idle && keyOf(each) === keyOf(instant)) === instant;
    return isFirst ? [{ ...instant, idle: { every: idle.every } }] : [];
  });
}

/** Each firing on its own, with the loop run at least twice. All that is due before `end` must be among them. */
export function unrolled(run: ShownRun): { instants: Shown[]; end: number } {
  const all = [...run.before, ...lapsOf(run)];
  const endless = run.period ? 1 : LAPS + 1;
  const lastOf = ({ at, idle }: Shown): number => at + (idle?.every ?? 0) * ((idle?.count ?? endless) - 1);
  const last = Math.max(...all.map(lastOf));
  const instants = all.flatMap((instant) => {
    const { every = 0, count = every ? Math.floor((last - instant.at) / every) + 1 : 1 } = instant.idle ?? {};
    return Array.from({ length: count }, (_, index) => ({ ...instant, at: instant.at + index * every }));
  });
  return { instants: instants.sort((a, b) => a.at - b.at), end: last };
}

/** What is wrong with the run's times, each in a sentence. */
export function timerComplaints(run: ShownRun, { timeline, priorityQueues }: Rules): string[] {
  const complaints: string[] = [];
  const clocks = new Map<string, Clock>();
  const unready = new Set<string | undefined>();
  let now = 0;
  const complain = (text: string) => complaints.push(`at ${now} ms, ${text}`);
  const drop = (name: string) => {
    const { latest = now } = clocks.get(name) ?? {};
    if (latest < now) complain(`${name} was skipped: it was due at ${latest}`);
    clocks.delete(name);
  };
  const fire = (name: string, { idle }: Shown) => {
    const clock = clocks.get(name);
    if (!clock) complain(`${name} fires, but was not set`);
    else if (now < clock.earliest) complain(`${name} is early: it is due at ${clock.earliest}`);
    else if (idle?.isLate && !clock.mayDrift) complain(`${name} is late, and is taken for idle`);
    if (idle?.isLate) clocks.delete(name);
    else drop(name);
  };
  const restart = (process?: string) => {
    for (const name of [...clocks.keys()]) if (name.startsWith(`queue ${process} `)) drop(name);
  };
  const follow = ({ kind, actor, by, level, text = '', next, failures, object, after }: ShownFact) => {
    if (kind === 'write') {
      const ready = after?.status?.conditions?.find(({ type }) => type === 'Ready');
      if (ready?.status === 'False') unready.add(object);
      else unready.delete(object);
    }
    if (kind === 'result' && next !== undefined) {
      const name = `queue ${actor} ${by}`;
      const earlier = clocks.get(name)?.latest ?? Number.POSITIVE_INFINITY;
      const due = Math.min(earlier, now + next);
      clocks.set(name, { earliest: due, latest: due, mayDrift: failures === 0 });
    }
    if (level !== 'fault') return;
    if (text.includes('is killed')) restart(actor);
    const fault = LASTING_FAULTS.find(({ begins }) => begins.test(text));
    if (fault) clocks.set(`fault ${fault.kind}`, { earliest: now + SHORTEST_FAULT, latest: now + fault.longest });
  };
  const take = (label: string, instant: Shown) => {
    const [, process = '', key, what] = /^queue (\S+) \S+ (\S+): (?:earliest-)?(requeue|reconcile)/.exec(label) ?? [];
    if (what === 'requeue') fire(`queue ${process} ${key}`, instant);
    // A reconciler that fails may ask for its retry by a delay, with no error.
    if (what === 'requeue' && instant.idle?.isLate && unready.has(key)) complain(`${label} is a retry, but is late`);
    // Others may write in an idle timer's instant, if they are in a livelock.
    const writes = () => factsIn(instant).some(({ kind, by }) => kind === 'write' && by === key);
    if (what === 'requeue' && instant.idle?.every && writes()) complain(`${label} is taken for idle, but writes`);
    if (what === 'reconcile' && priorityQueues.includes(process)) drop(`queue ${process} ${key}`);
    const [, fault] = /^(fault \S+) .*: end/.exec(label) ?? [];
    if (fault) fire(fault, instant);
    // An action of several requests is timed by its first.
    const [, position, type] = /^step (\d+): (\w+)(?: 1)?(?: \(|$)/.exec(label) ?? [];
    const action = timeline[Number(position) - 1]?.action;
    if (!action || action.type !== type) return;
    fire(`step ${position}`, instant);
    if (type === 'restart') restart(action.controller);
  };

  timeline.forEach(({ at = 0, latest = at }, index) => void clocks.set(`step ${index + 1}`, { earliest: at, latest }));
  const { instants, end } = unrolled(run);
  for (const instant of instants) {
    now = instant.at;
    for (const { label, facts } of instant.steps) {
      take(label, instant);
      for (const fact of facts) follow(fact);
    }
  }
  now = end;
  for (const name of [...clocks.keys()]) {
    const isOwed = run.period !== undefined && !name.startsWith('queue');
    if (isOwed) complain(`${name} never comes, though the run goes on for ever`);
    drop(name);
  }
  return complaints;
}

export interface PrintedStep {
  readonly time: string;
  readonly label: string;
  readonly actor: string;
  readonly kind: string;
  readonly repeats?: { readonly count?: number; readonly every?: string };
}

const UNITS = { d: 86_400_000, h: 3_600_000, m: 60_000, s: 1000 };
const millisecondsIn = (text: string): number =>
  Math.round([...text.matchAll(/([\d.]+)([dhms])/g)].reduce((sum, [, n, unit]) => sum + Number(n) * UNITS[unit], 0));
/** Who takes the step. A repeat may end on another call of the reconciler, or be another step of the timeline. */
const takerOf = (label: string): string =>
  label
    .replace(/: .*/, '')
    .replace(/^(queue|worker) /, '')
    .replace(/^step \d+/, 'timeline');

/** Where the printed steps' times and repeats differ from the run's. */
export function printComplaints(run: ShownRun, printed: readonly PrintedStep[]): string[] {
  const { instants, end } = unrolled(run);
  const times = new Map<string, number[]>();
  for (const { at, steps } of instants) {
    for (const label of new Set(steps.map((step) => takerOf(step.label))))
      times.set(label, [...(times.get(label) ?? []), at]);
  }
  const foldOf = ({ time, repeats }: PrintedStep): string => JSON.stringify([time, repeats]);
  // Instants count as repeats if all but their details are the same.
  const notable = new Set(printed.filter(({ kind }) => kind !== 'detail').map(foldOf));
  const wrong = printed.flatMap((step) => {
    if (step.actor === 'time') return [];
    const start = millisecondsIn(step.time);
    const real = (times.get(takerOf(step.label)) ?? []).filter((at) => at >= start);
    const happens = instants.some(({ at, steps }) => at === start && steps.some(({ label }) => label === step.label));
    if (!happens) return [`${step.label} is printed at ${step.time}, but does not happen then`];
    if (!step.repeats || (step.kind === 'detail' && notable.has(foldOf(step)))) return [];
    const every = step.repeats.every && millisecondsIn(step.repeats.every);
    const count = step.repeats.count ?? (every ? Math.floor((end - start) / every) + 1 : 1);
    const claimed = every ? Array.from({ length: count }, (_, index) => start + index * every) : [];
    const agrees = real.length >= count && claimed.every((at) => real.includes(at));
    return agrees ? [] : [`${step.label} at ${step.time} does not repeat as ${JSON.stringify(step.repeats)}`];
  });
  const told = new Set(printed.map(({ label }) => label));
  const untold = instants
    .flatMap(({ steps }) => steps)
    .filter(({ label, facts }) => !told.has(label) && facts.some(({ level }) => level === 'fault'));
  return [...wrong, ...untold.map(({ label }) => `the fault in ${label} is not printed`)];
}
