import { parseDuration } from '../../src/engine/duration.js';
import { ModelMistake } from '../../src/engine/errors.js';

/** A Go duration, or days: `30s`, `1h30m`, `90d`. */
export type Duration = string;

export function milliseconds(duration: Duration, what: string): number {
  const parsed = typeof duration === 'string' ? parseDuration(duration) : undefined;
  if (parsed === undefined) throw new ModelMistake(`${what} is ${JSON.stringify(duration)}, not a duration such as 5m`);
  return parsed;
}
