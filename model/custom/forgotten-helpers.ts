// A generator runs none of its body until it is given to yield*. So no run shows that a helper was called without it.
import { usersFunctionsIn } from './outside-state.js';
import { offend } from './user-code.js';

const COMMENTS_AND_TEXTS = /\/\/.*|\/\*[\s\S]*?\*\/|'(?:\\.|[^'\\\n])*'|"(?:\\.|[^"\\\n])*"|`(?:\\.|[^`\\])*`/g;
const GENERATORS = /function\s*\*\s*([\w$]+)|([\w$]+)\s*=\s*function\s*\*/g;
/** Loaders write a call of an import as `(0, module.name)(`. */
const IMPORTED = /\(0, ?[\w$]+\.([\w$]+)\)/g;
/** Where a generator is of no use: as a statement, as a condition, or after await. */
const USELESS = String.raw`(?:[;{}!]|\)|\belse|\bawait|\b(?:if|while)\s*\()\s*`;

const checked = new WeakSet<object>();

const isGenerator = (code: object): boolean => Object.prototype.toString.call(code) === '[object GeneratorFunction]';

function isForgotten(name: string, source: string): boolean {
  const call = String.raw`(?:[\w$]+\.)*${name.replaceAll('$', '\\$')}\(`;
  if (new RegExp(USELESS + call).test(source)) return true;
  // A variable that holds the generator must be run or handed on, and a generator has none of an object's fields.
  const variables = [...source.matchAll(new RegExp(String.raw`(\w+)\s*=\s*${call}`, 'g'))];
  return variables.some(
    ([, variable]) =>
      !new RegExp(String.raw`(?:yield\s*\*|return|\bof|[(,[]|\.\.\.)\s*${variable}\s*[;,)\]}\n]`).test(
        source.replace(/\b(?:if|while)\s*\(/g, ''),
      ),
  );
}

export function checkHelpersAreRun(routine: object): void {
  if (checked.has(routine)) return;
  const functions = usersFunctionsIn(routine);
  const sources = functions.map((code) => String(code).replace(COMMENTS_AND_TEXTS, '""').replace(IMPORTED, '$1'));
  const helpers = functions.filter((code) => code !== routine && isGenerator(code) && /yield\s*\*/.test(String(code)));
  const inner = sources.flatMap((source) => [...source.matchAll(GENERATORS)].map(([, one, other]) => one ?? other));
  // A helper may share its name with a call of the api, whose use is checked as it runs.
  const bodies = sources.map((source) => source.replace(/\bapi\.[\w.]+\(/g, '('));
  for (const name of new Set([...helpers.map((code) => code.name), ...inner])) {
    if (name && /^[\w$]+$/.test(name) && bodies.some((source) => isForgotten(name, source)))
      offend(`calls the generator ${name} without yield*, so that it never runs`);
  }
  checked.add(routine);
}
