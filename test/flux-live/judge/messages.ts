/** What differs from run to run, or with where the test runs. */
const VOLATILE = [
  /(sha1|sha256):[0-9a-f]+/,
  /(?<=with checksum )\w+/,
  /\+?\b[0-9a-f]{12,}\b/,
  /(?<=(passed in|failed after|finished in|took) )[\d.]+[a-zµ][\w.µ]*/,
  /(?<=dial tcp).*/s,
  /(?<=Invalid value:) (\{|\[|null|&|map\[|\w+\.\w+\{|\w+\.\w+\().*/s,
  /\/\S*stuckcheck-flux-[^\s']*.*/s,
  /https?:\/\/127\.0\.0\.1:\d+\S*/,
  /\d{4}-\d\d-\d\d[T ]\d\d:\S+/,
  /\b0x[0-9a-f]+/,
  /\n.*/s,
  /\bage1\w+.*/s,
  // Which of these a timeout ends with depends on where in its poll the wait was.
  /(?<=hooks failed:|failed (pre|post)-\w+:).*/s,
  /client rate limiter Wait.*/s,
  // The test's own webhook stands for a `reject`, which the model words otherwise.
  /( \(\w+\))?:? admission webhook "reject\.example\.com" denied the request: refused.*/s,
];
const SHORTEST_LATER_PART = 16;

/** The parts of a message that any run would show. */
export function stableParts(message: string): string[] {
  const marked = VOLATILE.reduce(
    (text, { source, flags }) => text.replace(new RegExp(source, `g${flags}`), '\0'),
    message,
  );
  const parts = marked.split('\0').map((part) => part.trim());
  return parts.filter((part, index) => part.length >= (index === 0 ? 1 : SHORTEST_LATER_PART));
}
