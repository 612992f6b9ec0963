// Source: robfig/cron v3.0.1, parser.go; kubernetes/kubernetes v1.34.3, pkg/apis/batch/validation/validation.go.
import type { NameRule } from '../../schema/validate-metadata.js';

type Bounds = readonly [least: number, most: number, names?: string];

const BOUNDS: readonly Bounds[] = [
  [0, 59],
  [0, 23],
  [1, 31],
  [1, 12, 'jan feb mar apr may jun jul aug sep oct nov dec'],
  [0, 6, 'sun mon tue wed thu fri sat'],
];
const DESCRIPTOR = /^@(yearly|annually|monthly|weekly|daily|midnight|hourly)$/;
const DURATION = /^[-+]?(0|((\d+\.?\d*|\.\d+)(ns|us|µs|ms|s|m|h))+)$/;

/** The number, or why there is none. */
function numberOf(text: string, [least, , names]: Bounds = [0, 0]): number | string {
  const named = names?.split(' ').indexOf(text.toLowerCase()) ?? -1;
  if (named >= 0) return least + named;
  if (!/^[-+]?\d+$/.test(text))
    return `failed to parse int from ${text}: strconv.Atoi: parsing "${text}": invalid syntax`;
  return Number(text) < 0 ? `negative number (${text}) not allowed: ${text}` : Number(text);
}

function rangeProblem(range: string, bounds: Bounds): string | undefined {
  const [least, most] = bounds;
  const [span = '', stride = '1', ...slashes] = range.split('/');
  const [low = '', high = low, ...hyphens] = span.split('-');
  const isAll = low === '*' || low === '?';
  const start = isAll ? least : numberOf(low, bounds);
  if (typeof start === 'string') return start;
  if (!isAll && hyphens.length > 0) return `too many hyphens: ${range}`;
  const last = isAll ? most : numberOf(high, bounds);
  if (typeof last === 'string') return last;
  if (slashes.length > 0) return `too many slashes: ${range}`;
  const step = numberOf(stride);
  if (typeof step === 'string') return step;
  const end = span !== range && !span.includes('-') ? most : last;
  if (start < least) return `beginning of range (${start}) below minimum (${least}): ${range}`;
  if (end > most) return `end of range (${end}) above maximum (${most}): ${range}`;
  if (start > end) return `beginning of range (${start}) beyond end of range (${end}): ${range}`;
  return step === 0 ? `step of range should be a positive number: ${range}` : undefined;
}

export const cronSchedule: NameRule = (written) => {
  const schedule = written.replace(/^(CRON_)?TZ=\S* +/, '');
  if (schedule.startsWith('@every ')) {
    const duration = schedule.slice('@every '.length);
    return DURATION.test(duration)
      ? []
      : [`failed to parse duration ${schedule}: time: invalid duration "${duration}"`];
  }
  if (schedule.startsWith('@')) return DESCRIPTOR.test(schedule) ? [] : [`unrecognized descriptor: ${schedule}`];
  const fields = schedule.split(/\s+/).filter(Boolean);
  if (fields.length !== BOUNDS.length)
    return [`expected exactly 5 fields, found ${fields.length}: [${fields.join(' ')}]`];
  const problems = BOUNDS.flatMap((bounds, index) =>
    (fields[index] ?? '').split(',').flatMap((range) => (range && rangeProblem(range, bounds)) || []),
  );
  return problems.slice(0, 1);
};

/** JavaScript knows the same zones, but in any case, and some abbreviations besides. */
function isZone(name: string): boolean {
  if (/^[A-Z]{3}$/.test(name)) return /CET|EET|EST|GMT|HST|MET|MST|PRC|ROC|ROK|UCT|UTC|WET/.test(name);
  if (!/^[A-Z][\w+-]*(\/[A-Z][\w+-]*)*$/.test(name)) return false;
  try {
    const { timeZone } = new Intl.DateTimeFormat('en', { timeZone: name }).resolvedOptions();
    return timeZone === name || timeZone.toLowerCase() !== name.toLowerCase();
  } catch {
    return false;
  }
}

export const timeZone: NameRule = (name) => {
  if (!name) return ['timeZone must be nil or non-empty string'];
  if (name === 'Local') return ['timeZone must be an explicit time zone as defined in https://www.iana.org/time-zones'];
  return isZone(name) ? [] : [`unknown time zone ${name}`];
};
