const LOOK_EVERY_MS = 1000;

export interface StretchWatch {
  /** For the worker's `showStretchesIn`. */
  readonly cell: Int32Array;
  /** Aborts once the worker is seen twice in the same stretch of users' code. */
  readonly stuck: AbortSignal;
  end(): void;
}

export function watchStretches(): StretchWatch {
  const cell = new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));
  const controller = new AbortController();
  let last = 0;
  const timer = setInterval(() => {
    const stretch = Atomics.load(cell, 0);
    if (stretch !== 0 && stretch === last) controller.abort();
    last = stretch;
  }, LOOK_EVERY_MS);
  return { cell, stuck: controller.signal, end: () => clearInterval(timer) };
}
