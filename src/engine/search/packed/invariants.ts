import type { ComponentSlot } from '../../state/slots.js';
import type { Local, Property, View } from '../../system.js';

/** Something that a property asked: a component's local state, or how many components pass a test. */
interface Question {
  /** For each field, what each of its values adds to the answer. */
  readonly terms: Int32Array[];
  readonly fields: Int32Array;
  weigh(field: number, value: number): number;
}

interface Decision {
  readonly question?: Question;
  readonly next: (Decision | undefined)[];
}

export interface Fields {
  readonly slots: readonly ComponentSlot[];
  localOf(field: number, value: number): Local;
}

const NOT_WEIGHED = -1;

/** The properties of every state, memoised on the answers to the questions that they ask. */
export class Invariants {
  readonly judged = new Set<Property>();
  private readonly start: Decision = { next: [] };
  private readonly questions = new Map<unknown, Question>();

  constructor(
    private readonly properties: readonly Property[],
    private readonly system: Fields,
  ) {}

  /** The properties that the state breaks. For a state like an earlier one it returns none, as that one had them. */
  brokenIn(values: Int32Array): Property[] | undefined {
    let decision = this.start.next[0];
    while (decision?.question) decision = decision.next[answer(decision.question, values)];
    return decision ? undefined : this.judge(values);
  }

  private judge(values: Int32Array): Property[] {
    const asked = new Set<Question>();
    const broken = this.properties.filter((property) => {
      const judgements = property.judge?.(this.view(values, asked)) ?? [];
      if (judgements.length > 0) this.judged.add(property);
      return judgements.some(({ status }) => status === 'bad');
    });
    let [decision, key] = [this.start, 0];
    for (const question of [...asked, undefined]) {
      const next = decision.next[key] ?? { question, next: [] };
      decision.next[key] = next;
      [decision, key] = [next, question ? answer(question, values) : 0];
    }
    return broken;
  }

  private view(values: Int32Array, asked: Set<Question>): View {
    const { slots, localOf } = this.system;
    const fieldOf = (at: string): number => slots.findIndex(({ address }) => address === at);
    const ask = (key: unknown, addresses: readonly string[], weigh: Question['weigh']): number => {
      const fields = Int32Array.from(addresses, fieldOf);
      const question = this.questions.get(key) ?? { fields, terms: addresses.map(() => new Int32Array(0)), weigh };
      this.questions.set(key, question);
      asked.add(question);
      return answer(question, values);
    };
    return {
      peek: <Context>(at: string) =>
        localOf(
          fieldOf(at),
          ask(at, [at], (_, value) => value),
        ) as Local as Local<Context>,
      count: (tally) => ask(tally, tally.addresses, (field, value) => Number(tally.test(localOf(field, value)))),
      isAwake: () => true,
      list: (prefix) => slots.map(({ address }) => address).filter((address) => address.startsWith(prefix)),
    };
  }
}

function answer(question: Question, values: Int32Array): number {
  const { fields, terms } = question;
  let sum = 0;
  for (let index = 0; index < fields.length; index++) {
    const value = values[fields[index] as number] as number;
    const known = terms[index] as Int32Array;
    const term = value < known.length ? (known[value] as number) : NOT_WEIGHED;
    sum += term === NOT_WEIGHED ? weigh(question, index, value) : term;
  }
  return sum;
}

function weigh(question: Question, index: number, value: number): number {
  const known = question.terms[index] as Int32Array;
  const terms = value < known.length ? known : new Int32Array(2 * value + 2).fill(NOT_WEIGHED);
  terms.set(known);
  terms[value] = question.weigh(question.fields[index] as number, value);
  question.terms[index] = terms;
  return terms[value];
}
