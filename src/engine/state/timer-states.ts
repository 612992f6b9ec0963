/** What a timer's slot says within an instant. Between instants a timer is either off or running. */
export interface TimerState {
  /**
   * `maybe`: idle, so it could be due now. `set`: armed in this instant.
   * `sooner`: running, and armed again in this instant, keeping the earlier deadline.
   */
  readonly phase: 'off' | 'running' | 'due' | 'maybe' | 'set' | 'sooner';
  readonly earliest: number;
  readonly latest: number;
  /** It was `maybe`, and fired. */
  readonly joined: boolean;
}

const states: TimerState[] = [];
const ids = new Map<string, number>();

function idOf(phase: TimerState['phase'], earliest = 0, latest = 0, joined = false): number {
  const key = `${phase} ${earliest} ${latest} ${joined}`;
  let id = ids.get(key);
  if (id === undefined) {
    id = states.push({ phase, earliest, latest, joined }) - 1;
    ids.set(key, id);
  }
  return id;
}

export const OFF = idOf('off');
export const RUNNING = idOf('running');
export const DUE = idOf('due');
export const MAYBE = idOf('maybe');

const JOINED = idOf('off', 0, 0, true);

export const timerState = (value: number): TimerState => states[value] as TimerState;
export const afterFiring = (value: number): number => (value === MAYBE ? JOINED : afterCancelling(value));
export const afterCancelling = (value: number): number => (timerState(value).joined ? JOINED : OFF);

export function afterArming(value: number, earliest: number, latest: number): number {
  const timer = timerState(value);
  if (value === DUE || latest === 0) return timer.joined ? idOf('due', 0, 0, true) : DUE;
  if (timer.phase === 'due') return value;
  if (timer.phase === 'off') return idOf('set', earliest, latest, timer.joined);
  if (timer.phase === 'running' || timer.phase === 'maybe') return idOf('sooner', earliest, latest);
  return idOf(timer.phase, Math.min(timer.earliest, earliest), Math.min(timer.latest, latest), timer.joined);
}
