/** One moment of a run, by stable labels, so that it can be saved and run again. */
export interface ScheduledInstant {
  /** Milliseconds since the start. */
  readonly at: number;
  /** The timers that are due. */
  readonly timers: readonly string[];
  /** The steps in the order taken. Whatever is enabled after them runs in the default order. */
  readonly steps: readonly string[];
  /** Steps that then repeat without pause, until the next instant. */
  readonly livelock?: readonly string[];
}

/** The choices of one run. After `prefix` comes `loop` for ever or, without one, the default order. */
export interface Schedule {
  readonly prefix: readonly ScheduledInstant[];
  /** A `period` of 0 makes its one instant the `livelock` of the prefix's last. */
  readonly loop?: { readonly period: number; readonly instants: readonly ScheduledInstant[] };
}
