// Which objects a list gives. Source: controller-runtime v0.24.1, pkg/cache/internal/cache_reader.go.
import { ModelMistake } from '../../src/engine/errors.js';
import { type Json, valueAt } from '../../src/engine/json.js';
import type { GroupKind, KubeObject } from '../kubernetes/object.js';
import { matchesLabels, parseSelector, type Requirement, requirementsOf } from '../kubernetes/selectors.js';
import type { ListOptions } from './api.js';
import type { Index } from './controller.js';
import { askedTwice } from './counter-stand-ins.js';
import type { KindNames } from './kind-names.js';
import { checkOptions, LIST_OPTIONS } from './options.js';
import { offend, pure } from './user-code.js';

export type Selection = {
  readonly namespace?: string;
  readonly labels: readonly (Requirement & Record<string, Json>)[];
  readonly fields?: Readonly<Record<string, string>>;
};

const OPERATORS = ['In', 'NotIn', 'Exists', 'DoesNotExist', 'Equals'];

export function labelRequirements(selector: ListOptions['selector']): Selection['labels'] {
  if (typeof selector !== 'string')
    checkOptions('has a selector, which', selector, { matchLabels: 'a map of texts', matchExpressions: 'any' });
  try {
    const requirements = typeof selector === 'string' ? parseSelector(selector) : requirementsOf(selector as Json);
    const odd = requirements.find(({ operator }) => !OPERATORS.includes(operator));
    if (odd) throw new Error(`"${odd.operator}" is not a valid label selector operator`);
    return requirements.map((requirement) => ({ ...requirement }));
  } catch (error) {
    throw new ModelMistake(`has a selector that is not valid: ${(error as Error).message}`);
  }
}

export function selectionOf(options: ListOptions = {}): Selection {
  checkOptions('calls list, which', options, LIST_OPTIONS);
  const { namespace, labels, selector, fields } = options;
  return {
    namespace: namespace || undefined,
    labels: [...labelRequirements({ matchLabels: labels }), ...labelRequirements(selector)],
    fields: fields && { ...fields },
  };
}

/** The values that an object has for a field. */
export type FieldValues = (object: KubeObject, field: string) => readonly string[];

export const byPath: FieldValues = (object, field) => [String(valueAt(object, ...field.split('.')) ?? '')];

export function select(objects: readonly KubeObject[], selection: Selection, valuesOf: FieldValues): KubeObject[] {
  const { namespace, labels, fields = {} } = selection;
  return objects.filter(
    (object) =>
      (!namespace || (object.metadata.namespace ?? namespace) === namespace) &&
      matchesLabels(labels, object.metadata.labels) &&
      Object.entries(fields).every(([field, value]) => valuesOf(object, field).includes(value)),
  );
}

/** The field indexes of one process. */
export class Indexes {
  private readonly extractors = new Map<string, Index['extract']>();

  constructor(indexes: readonly Index[], kinds: KindNames) {
    for (const { kind, field, extract } of indexes) {
      const name = `${kinds.groupKind(kind)} ${field}`;
      if ((this.extractors.get(name) ?? extract) !== extract) throw new ModelMistake(`has two indexes of ${name}`);
      this.extractors.set(name, extract);
    }
  }

  /** The cache's error, if it lacks an index for one of the fields. */
  refusal(kind: GroupKind, { fields = {} }: Selection): string | undefined {
    const missing = Object.keys(fields).find((field) => !this.extractors.has(`${kind} ${field}`));
    return missing && `Index with name field:${missing} does not exist`;
  }

  valuesOf(kind: GroupKind): FieldValues {
    return (object, field) => {
      const extract = this.extractors.get(`${kind} ${field}`) as Index['extract'];
      const ask = (): string[] =>
        askedTwice((show) => {
          const values = [extract(show(object) as never) ?? []].flat();
          return values.every((value) => typeof value === 'string') ? values : offend('must return texts');
        });
      return pure(`the index ${field}`, ask, { code: [extract] });
    };
  }
}
