// Reads the code out of a page of the docs, so that tests can run it as it is written.

export function blocksIn(page: string, language: string): string[] {
  return [...page.matchAll(/^```(\w+)\n(.*?)^```$/gms)].flatMap(([, tag, code = '']) =>
    tag === language ? [code] : [],
  );
}

/** Each block starts with a comment that names its file. */
export function tutorialFiles(page: string): Record<string, string> {
  return Object.fromEntries(blocksIn(page, 'ts').map((code) => [/^\/\/ (\S+)/.exec(code)?.[1], code]));
}

/** The code with the page's diff applied. */
export function fixed(code: string, page: string): string {
  const lines = blocksIn(page, 'diff').join('').split('\n');
  const without = (sign: string): string =>
    lines.flatMap((line) => (line.startsWith(sign) ? [] : [line.slice(1)])).join('\n');
  if (!code.includes(without('+'))) throw new Error('the diff does not fit the code');
  return code.replace(without('+'), without('-'));
}
