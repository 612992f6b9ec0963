import { createRequire } from 'node:module';
import type { RE2JS } from 're2js';

/** A pattern as Go's regexp package reads it, or the error that it gives. */
export type Pattern = RE2JS | { readonly error: string };

const compiled = new Map<string, Pattern>();

function compile(pattern: string): Pattern {
  // Few inputs have a pattern, so the library is loaded on first use.
  const library: typeof import('re2js') = createRequire(import.meta.url)('re2js');
  try {
    return library.RE2JS.compile(pattern);
  } catch (error) {
    if (error instanceof library.RE2JSSyntaxException) return { error: error.message };
    throw error;
  }
}

export function compilePattern(pattern: string): Pattern {
  if (!compiled.has(pattern)) compiled.set(pattern, compile(pattern));
  return compiled.get(pattern) as Pattern;
}

/** `template` with the groups of the first match filled in, as by Go's `Expand`. Undefined if nothing matches. */
export function expandMatch(pattern: RE2JS, text: string, template: string): string | undefined {
  const match = pattern.matcher(text);
  if (!match.find()) return undefined;
  const names = pattern.namedGroups();
  return template.replace(/\$(?:\$|\{(\w+)\}|(\w+))/g, (_, braced?: string, bare?: string) => {
    const name = braced ?? bare;
    if (name === undefined) return '$';
    const group = /^(0|[1-9]\d*)$/.test(name) ? Number(name) : names[name];
    return typeof group === 'number' && group <= pattern.groupCount() ? (match.group(group) ?? '') : '';
  });
}
