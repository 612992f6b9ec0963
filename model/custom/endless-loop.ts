import { type Context, createContext, Script } from 'node:vm';
import { ModelMistake } from '../../src/engine/errors.js';

/** A stretch is one uninterrupted run of users' code, such as a predicate. It normally takes microseconds. */
const PATIENCE_MS = 1000;

const script = new Script('run()');
let sandbox: Context | undefined;
let sharedCell: Int32Array | undefined;
let stretches = 0;

/**
 * Leaves the watch to another thread, which sees in `cell` the number of the stretch of users' code that is running,
 * or 0. That is far cheaper than a timeout, which starts a thread for each stretch.
 */
export function showStretchesIn(cell: Int32Array | undefined): void {
  sharedCell = cell;
}

/** Only a script's timeout can end a loop that never yields. A busy machine can trip it too, so it gets a second try. */
export function withinTime<Value>(run: () => Value): Value {
  if (sharedCell) return shown(run, sharedCell);
  sandbox ??= createContext({ run: undefined });
  for (const timeout of [PATIENCE_MS, 2 * PATIENCE_MS]) {
    sandbox.run = run;
    try {
      return script.runInContext(sandbox, { timeout, displayErrors: false }) as Value;
    } catch (error) {
      if ((error as NodeJS.ErrnoException | undefined)?.code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
    }
  }
  throw Object.assign(new ModelMistake('loops for ever'), { stack: undefined });
}

function shown<Value>(run: () => Value, cell: Int32Array): Value {
  const outer = Atomics.exchange(cell, 0, ++stretches);
  try {
    return run();
  } finally {
    Atomics.store(cell, 0, outer);
  }
}
