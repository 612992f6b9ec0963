// Flux's envsubst is not bash: `$VAR` is left alone, `${VAR-x}` is an error, and a pattern runs on to the next slash.
// Source: fluxcd/pkg envsubst/v1.7.0 envsubst/parse/parse.go and scan.go, which are those of drone/envsubst v1.0.3.

export class SubstitutionError extends Error {}

export type Expression = { readonly name: string; readonly operator: string; readonly args: readonly Part[] };
export type Part = string | Expression;

const NAME = /[\p{L}\p{Nd}_]+/uy;
const OPERATOR = /:[-=?+]|[:=]|[,^]{1,2}|\/[/#%]?|##?|%%?/y;
export const DEFAULTING = ['=', ':=', ':-', ':?', ':+'];

/** Runs of text, which all end where an expression starts. */
const TEXT = /(?:[^$]+|\$\$|\$(?!\{))+/y;
const ARGUMENT = /(?:(?!\$\{)[^}])+/y;
const OFFSET = /(?:(?!\$\{)[^:}])+/y;
const PATTERN = /(?:\$\$|\\[/\\]|(?!\$\{)[^/])+/y;
const REPLACEMENT = /(?:\$\$|\\[/\\]|(?!\$\{)[^}])+/y;

function refuse(message = 'bad substitution'): never {
  throw new SubstitutionError(message);
}

class Parser {
  #at = 0;

  constructor(private readonly text: string) {}

  parts(): Part[] {
    const parts: Part[] = [];
    while (this.#at < this.text.length) {
      parts.push(this.#take(TEXT)?.replaceAll('$$', '$') ?? this.#argument(TEXT));
    }
    return parts;
  }

  #take(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.#at;
    const found = pattern.exec(this.text)?.[0];
    this.#at += found?.length ?? 0;
    return found;
  }

  #skip(sign: string): boolean {
    const isThere = this.text.startsWith(sign, this.#at);
    if (isThere) this.#at += sign.length;
    return isThere;
  }

  #argument(run: RegExp): Part {
    if (this.#skip('${')) return this.#expression();
    const text = this.#take(run) ?? refuse('unable to parse substitution within function');
    return run === PATTERN || run === REPLACEMENT ? text.replace(/\$(\$)|\\([/\\])/g, '$1$2') : text;
  }

  #expression(): Expression {
    if (this.#skip('#')) return this.#closed({ name: this.#take(NAME) ?? refuse(), operator: 'length', args: [] });
    const name = this.#take(NAME) ?? refuse('unable to parse variable name');
    const operator = this.#take(OPERATOR);
    if (operator) return this.#closed({ name, operator, args: this.#argumentsOf(operator) });
    return this.#skip('}') ? { name, operator: '', args: [] } : refuse('missing closing brace');
  }

  #closed(expression: Expression): Expression {
    return this.#skip('}') ? expression : refuse();
  }

  #argumentsOf(operator: string): Part[] {
    const isAtEnd = (): boolean => this.text[this.#at] === '}';
    const args: Part[] = [];
    if (DEFAULTING.includes(operator)) {
      while (!isAtEnd()) args.push(this.#argument(ARGUMENT));
    } else if (operator === ':') {
      args.push(this.#argument(OFFSET));
      if (this.#take(/:+/y)) args.push(this.#argument(ARGUMENT));
    } else if (operator.startsWith('/')) {
      args.push(this.#argument(PATTERN));
      if (!this.#take(/\/+/y)) refuse();
      if (!isAtEnd()) args.push(this.#argument(REPLACEMENT));
    } else if (/^[#%]/.test(operator)) args.push(this.#argument(ARGUMENT));
    return args;
  }
}

/** @throws SubstitutionError */
export const parseTemplate = (text: string): Part[] => new Parser(text).parts();
