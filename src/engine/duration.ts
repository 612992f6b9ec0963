export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

const UNITS: Readonly<Record<string, number>> = {
  ns: 1e-6,
  us: 1e-3,
  µs: 1e-3,
  μs: 1e-3,
  ms: 1,
  s: SECOND,
  m: MINUTE,
  h: HOUR,
  d: DAY,
};
const TERM = /(\d+(?:\.\d*)?|\.\d+)(ns|us|µs|μs|ms|s|m|h|d)/y;

/** Milliseconds in a Go duration such as `1h30m`, where `d` is allowed too. Undefined if it is not one. */
export function parseDuration(text: string): number | undefined {
  if (text === '0') return 0;
  let total = 0;
  TERM.lastIndex = 0;
  do {
    const term = TERM.exec(text);
    if (!term) return undefined;
    total += Number(term[1]) * (UNITS[term[2] ?? ''] ?? 0);
  } while (TERM.lastIndex < text.length);
  return Number.isSafeInteger(Math.round(total)) ? Math.round(total) : undefined;
}

/** The shortest text that `parseDuration` reads back exactly. */
export function formatDuration(milliseconds: number): string {
  const days = milliseconds >= 2 * DAY ? Math.floor(milliseconds / DAY) : 0;
  const rest = milliseconds - days * DAY;
  const terms: [number, string][] = [
    [days, 'd'],
    [Math.floor(rest / HOUR), 'h'],
    [Math.floor((rest % HOUR) / MINUTE), 'm'],
    [(rest % MINUTE) / SECOND, 's'],
  ];
  return terms.map(([count, unit]) => (count ? `${count}${unit}` : '')).join('') || '0s';
}
