import { readdirSync, readFileSync } from 'node:fs';
import { expect, it } from 'vitest';

const filesIn = (folder, pattern) =>
  readdirSync(folder, { recursive: folder !== '.' })
    .map((name) => `${folder}/${name}`)
    .filter((name) => pattern.test(name) && !name.includes('node_modules'));

/** The name is not published, so these would fetch whatever a stranger publishes under it. */
const FETCHES_BY_NAME = [
  /\b(?:npm|pnpm|yarn|bun) (?:i|install|add|global add)\b[^`\n#;&|]* stuckcheck(?=[@\s`]|$)/,
  /\b(?:npx|bunx|npm exec|pnpm dlx|yarn dlx)(?: (?!--no\b)-[\w-]*)* stuckcheck\b/,
];

it('never installs or fetches stuckcheck by its name, in any page or message', () => {
  const files = [...filesIn('.', /\.md$/), ...['docs', 'examples', 'src'].flatMap((at) => filesIn(at, /\.(md|ts)$/))];
  const lines = files.flatMap((file) =>
    readFileSync(file, 'utf8')
      .split('\n')
      .map((line) => `${file}: ${line}`),
  );
  expect(files).toContain('docs/tutorial.md');
  expect(lines.filter((line) => FETCHES_BY_NAME.some((pattern) => pattern.test(line)))).toEqual([]);
});
