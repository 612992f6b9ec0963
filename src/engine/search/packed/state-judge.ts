import type { Address, Judgement, Local, Property, View } from '../../system.js';

/** Something that a property asked: a component's local state, or how many components pass a test. */
interface Question {
  /** For each field, what each of its values adds to the answer. */
  readonly terms: Int32Array[];
  readonly fields: Int32Array;
  weigh(field: number, value: number): number;
}

/** A question and what follows each answer, or else the judgement. */
interface Decision {
  readonly question: Question | undefined;
  readonly next: (Decision | undefined)[];
  readonly judgement: Judgement | undefined;
}

export interface Fields {
  readonly addresses: readonly Address[];
  localOf(field: number, value: number): Local;
}

const NOT_WEIGHED = -1;
/** A property that reads every component gains nothing from a memo. */
const MOST_DECISIONS = 200_000;

/** One property's judgement of each state, memoised on the answers to the questions that it asks. */
export class StateJudge {
  /** Whether it has had something to judge. */
  hasJudged = false;
  /** By whether the subject was busy before. */
  private readonly roots: Decision['next'] = [];
  private readonly questions = new Map<unknown, Question>();
  private decisions = 0;

  constructor(
    readonly property: Property,
    private readonly system: Fields,
  ) {}

  of(values: Int32Array, wasBusy: number): Judgement | undefined {
    let decision = this.roots[wasBusy];
    while (decision?.question) decision = decision.next[answer(decision.question, values)];
    return decision ? decision.judgement : this.judge(values, wasBusy);
  }

  private judge(values: Int32Array, wasBusy: number): Judgement | undefined {
    const { judge, judgeAfter } = this.property;
    const asked = new Set<Question>();
    const view = this.view(values, asked);
    const [judgement] = judgeAfter?.(view, wasBusy === 1) ?? judge?.(view) ?? [];
    this.hasJudged ||= judgement !== undefined;
    if (this.decisions > MOST_DECISIONS) return judgement;
    let [branches, key] = [this.roots, wasBusy];
    for (const question of asked) {
      if (!branches[key]) this.decisions++;
      const decision = branches[key] ?? { question, next: [], judgement: undefined };
      branches[key] = decision;
      [branches, key] = [decision.next, answer(question, values)];
    }
    this.decisions++;
    branches[key] = { question: undefined, next: [], judgement };
    return judgement;
  }

  private view(values: Int32Array, asked: Set<Question>): View {
    const { system, questions } = this;
    const ask = (key: unknown, addresses: readonly Address[], weigh: Question['weigh']): Question => {
      const question = questions.get(key) ?? {
        fields: Int32Array.from(addresses, (at) => system.addresses.indexOf(at)),
        terms: addresses.map(() => new Int32Array(0)),
        weigh,
      };
      questions.set(key, question);
      asked.add(question);
      return question;
    };
    return {
      peek: <Context>(at: string) => {
        const field = ask(at, [at], (_, value) => value).fields[0] as number;
        return system.localOf(field, values[field] as number) as Local as Local<Context>;
      },
      count: (tally) => {
        const passes: Question['weigh'] = (field, value) => Number(tally.test(system.localOf(field, value)));
        return answer(ask(tally, tally.addresses, passes), values);
      },
      isAwake: () => true,
      list: (prefix) => system.addresses.filter((address) => address.startsWith(prefix)),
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
