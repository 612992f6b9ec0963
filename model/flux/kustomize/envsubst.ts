// Source: fluxcd/pkg envsubst (parse/parse.go, funcs.go): the bash forms that need braces. `$VAR` is left alone.

export class SubstitutionError extends Error {}

/** The value of a variable. `hasDefault` says that the expression can do without one. */
export type Lookup = (name: string, hasDefault: boolean) => string;

const EXPRESSION = /^(#?)(\w+)(:=|:-|:\?|:\+|=|:|\^\^?|,,?|##?|%%?|\/[/#%]?|)(.*)$/s;
const DEFAULTING = [':=', ':-', ':?', ':+', '='];

export function envsubst(text: string, lookup: Lookup): string {
  let output = '';
  for (let index = 0; index < text.length; ) {
    if (text.startsWith('${', index)) {
      const end = closingBrace(text, index + 2);
      output += evaluate(text.slice(index + 2, end), lookup);
      index = end + 1;
    } else {
      output += text[index];
      index += text.startsWith('$$', index) ? 2 : 1;
    }
  }
  return output;
}

function closingBrace(text: string, start: number): number {
  let depth = 1;
  for (let index = start; index < text.length; index++) {
    if (text.startsWith('${', index)) depth++;
    else if (text[index] === '}' && --depth === 0) return index;
  }
  throw new SubstitutionError('missing closing brace');
}

function evaluate(expression: string, lookup: Lookup): string {
  const [, length, name, operator = '', rest = ''] = EXPRESSION.exec(expression) ?? [];
  if (!name) throw new SubstitutionError('unable to parse variable name');
  if (!operator && rest) throw new SubstitutionError('missing closing brace');
  const hasDefault = DEFAULTING.includes(operator);
  const value = lookup(name, hasDefault);
  const argument = envsubst(rest, lookup);
  if (length) return String(value.length);
  return hasDefault ? value || argument : transform(value, operator, argument);
}

function transform(value: string, operator: string, argument: string): string {
  if (operator === '^^') return value.toUpperCase();
  if (operator === ',,') return value.toLowerCase();
  if (operator === '^') return value.slice(0, 1).toUpperCase() + value.slice(1);
  if (operator === ',') return value.slice(0, 1).toLowerCase() + value.slice(1);
  if (operator === ':') return substring(value, argument);
  if (operator.startsWith('/')) return replace(value, operator, argument);
  return operator ? trim(value, operator, argument) : value;
}

function substring(value: string, argument: string): string {
  const [start = 0, length = value.length] = argument.split(':').map(Number);
  return Number.isNaN(start + length) ? value : value.slice(start).slice(0, length);
}

function replace(value: string, operator: string, argument: string): string {
  const [old = '', ...rest] = argument.split(/(?<!\\)\//).map((part) => part.replaceAll('\\/', '/'));
  const replacement = rest.join('/');
  if (operator === '/#') return value.startsWith(old) ? replacement + value.slice(old.length) : value;
  if (operator === '/%') return value.endsWith(old) ? value.slice(0, value.length - old.length) + replacement : value;
  return operator === '//' ? value.replaceAll(old, () => replacement) : value.replace(old, () => replacement);
}

/** Removes the shortest (`#`, `%`) or the longest (`##`, `%%`) prefix or suffix that matches a glob. */
function trim(value: string, operator: string, glob: string): string {
  const source = glob.replace(/\*+|\W/g, (sign) => (sign[0] === '*' ? '.*' : sign === '?' ? '.' : `\\${sign}`));
  const pattern = new RegExp(`^${source}$`, 's');
  const sizes = Array.from({ length: value.length + 1 }, (_, size) => size);
  for (const size of operator.length === 2 ? sizes.reverse() : sizes) {
    const cut = operator[0] === '#' ? size : value.length - size;
    const [head, tail] = [value.slice(0, cut), value.slice(cut)];
    if (pattern.test(operator[0] === '#' ? head : tail)) return operator[0] === '#' ? tail : head;
  }
  return value;
}
