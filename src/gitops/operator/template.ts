// Source: Go 1.25 text/template exec.go, with the option missingkey=error.
import { FUNCTIONS, isMapping, isTrue, MOST_WORK, printed, sortedEntries, type Value } from './template-functions.js';
import {
  type Node,
  type Operand,
  type Pipeline,
  parseTemplate,
  TemplateError,
  Unsupported,
} from './template-syntax.js';

/** The variables in scope, innermost last. The dot is one of them. */
type Scope = [name: string, value: Value][];

function fieldOf(holder: Value, field: string): Value {
  if (!isMapping(holder)) throw new TemplateError(`can't evaluate field ${field} in a value that is not a map`);
  if (!Object.hasOwn(holder, field)) throw new TemplateError(`map has no entry for key "${field}"`);
  return holder[field] ?? null;
}

function variableIn(scope: Scope, name: string): Scope[number] {
  const found = scope.findLast(([other]) => other === name);
  if (!found) throw new TemplateError(`undefined variable "${name}"`);
  return found;
}

class Execution {
  #work = 0;

  constructor(private readonly inputs: Value) {}

  text(nodes: readonly Node[], outer: Scope): string {
    const scope = [...outer];
    return nodes.map((node) => this.#counted(this.#node(node, scope))).join('');
  }

  #counted<Made extends Value>(value: Made): Made {
    this.#work += 1 + (typeof value === 'string' || Array.isArray(value) ? value.length : 0);
    if (this.#work > MOST_WORK) throw new Unsupported('more than the limit of 5 million steps and characters');
    return value;
  }

  #node(node: Node, scope: Scope): string {
    if (node.type === 'text') return node.text;
    const { pipeline } = node;
    if (node.type === 'action') {
      const value = this.#bound(pipeline, scope);
      if (pipeline.variables.length > 0) return '';
      return value === null ? '<no value>' : printed(value);
    }
    const inner = [...scope];
    const value = node.type === 'range' ? this.#value(pipeline, inner) : this.#bound(pipeline, inner);
    if (node.type === 'range' && typeof value !== 'object') throw new Unsupported('a range over a single value');
    if (!isTrue(value)) return this.text(node.otherwise, inner);
    if (node.type !== 'range') return this.text(node.body, node.type === 'with' ? [...inner, ['.', value]] : inner);
    const items = isMapping(value)
      ? sortedEntries(value)
      : (value as Value[]).map((item, at) => [BigInt(at), item] as const);
    const turns = items.map(([key, item]) => {
      const named = pipeline.variables.map((name, at, { length }): Scope[number] => [
        name,
        at === length - 1 ? item : key,
      ]);
      return this.#counted(this.text(node.body, [...inner, ...named, ['.', item]]));
    });
    return turns.join('');
  }

  #bound(pipeline: Pipeline, scope: Scope): Value {
    const value = this.#value(pipeline, scope);
    for (const name of pipeline.variables) {
      if (pipeline.assigns) variableIn(scope, name)[1] = value;
      else scope.push([name, value]);
    }
    return value;
  }

  #value({ commands }: Pipeline, scope: Scope): Value {
    const [value = null] = commands.reduce<Value[]>((piped, command) => [this.#command(command, piped, scope)], []);
    return value;
  }

  #command([head, ...operands]: readonly Operand[], piped: readonly Value[], scope: Scope): Value {
    if (!head) return null;
    const later = [...operands.map((one) => () => this.#command([one], [], scope)), ...piped.map((one) => () => one)];
    if (head.type === 'function') return head.fields.reduce(fieldOf, this.#counted(this.#call(head.name, later)));
    if (later.length > 0) throw new TemplateError("can't give argument to non-function");
    if (head.type === 'literal') return head.value;
    const value = head.type === 'group' ? this.#bound(head.pipeline, scope) : variableIn(scope, head.name)[1];
    return head.fields.reduce(fieldOf, value);
  }

  #call(name: string, operands: readonly (() => Value)[]): Value {
    if (name === 'inputs') return this.inputs;
    if (name === 'and' || name === 'or') {
      const decides = (value: Value): boolean => isTrue(value) === (name === 'or');
      return operands.reduce<Value>((last, next, at) => (at > 0 && decides(last) ? last : next()), null);
    }
    const implementation = Object.hasOwn(FUNCTIONS, name) ? FUNCTIONS[name] : undefined;
    if (!implementation) throw new Unsupported(`the function "${name}"`);
    return implementation(...operands.map((operand) => operand()));
  }
}

/** A ResourceSet's template for one set of inputs. @throws TemplateError, Unsupported */
export function renderTemplate(template: string, inputs: Value): string {
  return new Execution(inputs).text(parseTemplate(template), [
    ['$', null],
    ['.', null],
  ]);
}
