import { readdirSync, readFileSync } from 'node:fs';
import picomatch from 'picomatch';
import ts from 'typescript';
import { ALL_FLUX_KINDS } from '../model/flux/kinds.js';

/**
 * Keeps the names of Flux's kinds inside model/flux. Code elsewhere must ask a kind's descriptor, so that it also serves
 * the next kind that is added. Comments may name a kind.
 */
const EXCEPTIONS: Readonly<Record<string, string>> = {
  'model/flux/**': 'the kinds are described here',
  'properties/converges-to-source{,-chart,-owners}.ts': 'to match its source means something else for each kind',
  'src/diagnose/flux/**': 'each of these symptoms and hypotheses is about one kind',
  'src/diagnose/rebuild/{guess-spec,members,revise,to-scenario}.ts':
    "they make up what a report leaves out of each kind's spec",
  'src/gitops/{find-root,listings,image-markers,build/*,operator/flux-instance,assume/survey,assume/guesses}.ts':
    'a repository is built by following its Kustomizations',
  '{src/gitops/read/read-tree,src/gitops/commit-files,src/scenario/known-objects}.ts':
    "kustomize's own file is a Kustomization too",
  'src/gitops/{charts/{charts,find-chart,installed},fetch/{outside,walk-outside}}.ts':
    'each kind of source has its own way to name a chart or a commit',
  '{src/scenario/schema/flags,model/world/initial-cluster}.ts':
    'a feature gate and a kind of k3s share a name with one',
};

const NAME = new RegExp(`\\b(${ALL_FLUX_KINDS.map(({ kind }) => kind).join('|')})\\b`);

function namesIn(file: string): string[] {
  const source = ts.createSourceFile(file, readFileSync(file, 'utf8'), ts.ScriptTarget.Latest);
  const found: string[] = [];
  const visit = (node: ts.Node): void => {
    const isCode = ts.isIdentifier(node) || ts.isLiteralExpression(node) || ts.isTemplateLiteralToken(node);
    const [name] = (isCode && NAME.exec(node.text)) || [];
    if (name) found.push(`${file}:${source.getLineAndCharacterOfPosition(node.getStart(source)).line + 1}: ${name}`);
    ts.forEachChild(node, visit);
  };
  visit(source);
  return found;
}

const files = ['src', 'model', 'properties']
  .flatMap((folder) => readdirSync(folder, { recursive: true }).map((name) => `${folder}/${name}`))
  .filter((file) => /(?<!\.test)\.ts$/.test(file));
const isExcepted = picomatch(Object.keys(EXCEPTIONS));
const problems = [
  ...files.flatMap((file) => (isExcepted(file) ? [] : namesIn(file))).map((at) => `${at} is named outside model/flux`),
  ...Object.keys(EXCEPTIONS)
    .filter((glob) => !files.some((file) => picomatch.isMatch(file, glob) && namesIn(file).length > 0))
    .map((glob) => `${glob} names no kind, so it needs no exception`),
];
for (const problem of problems) console.error(problem);
process.exitCode = problems.length > 0 ? 1 : 0;
