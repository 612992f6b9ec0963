import { isJsonObject } from '../engine/json.js';

const MESSAGE = ['msg', 'message'];
const NOISE = /^(ts|time|timestamp|level|logger|caller|stacktrace|errorVerbose|controller(Group|Kind)?|reconcileID)$/;

/** A line of JSON, as most operators log, with its message first and without its bookkeeping. Other lines stay as they are. */
export function readable(line: string): string {
  let record: unknown;
  try {
    record = line.startsWith('{') ? JSON.parse(line) : undefined;
  } catch {
    return line;
  }
  if (!isJsonObject(record)) return line;
  const { error, ...fields } = record;
  const key = MESSAGE.find((name) => typeof fields[name] === 'string');
  if (!key) return line;
  // The others stay JSON, in which form the secret fields of a quoted object are recognised.
  const others = Object.entries(fields).filter(([name]) => name !== key && !NOISE.test(name));
  const cause = error === undefined ? '' : `: ${typeof error === 'string' ? error : JSON.stringify(error)}`;
  return `${fields[key]}${cause}${others.length > 0 ? ` ${JSON.stringify(Object.fromEntries(others))}` : ''}`;
}
