/** Something that is asked of a packed state: a field's number, or how many of some fields pass a test. */
export class Question {
  /** For each field, what each of its numbers adds to the answer. */
  private readonly terms: number[][];

  constructor(
    readonly fields: readonly number[],
    private readonly weigh?: (field: number, number: number) => number,
  ) {
    this.terms = fields.map(() => []);
  }

  answerIn(numbers: Int32Array): number {
    const { fields, terms, weigh } = this;
    if (!weigh) return numbers[fields[0] as number] as number;
    let sum = 0;
    for (let index = 0; index < fields.length; index++) {
      const field = fields[index] as number;
      const known = terms[index] as number[];
      const number = numbers[field] as number;
      while (known.length <= number) known.push(weigh(field, known.length));
      sum += known[number] as number;
    }
    return sum;
  }
}

/** A question and what follows each answer, or else the result. */
interface Decision<Result> {
  readonly question: Question | undefined;
  readonly next: (Decision<Result> | undefined)[];
  readonly result: Result | undefined;
}

/** What reads every component gains nothing from a memo. */
const MOST_DECISIONS = 200_000;

/** The results of a pure function of a state, by the answers to the questions that it asks. */
export class Decisions<Result> {
  private readonly root: Decision<Result>['next'] = [];
  private count = 0;

  find(numbers: Int32Array): Result | undefined {
    let decision = this.root[0];
    while (decision?.question) decision = decision.next[decision.question.answerIn(numbers)];
    return decision?.result;
  }

  keep(numbers: Int32Array, asked: ReadonlySet<Question>, result: Result): void {
    if (this.count > MOST_DECISIONS) return;
    const left = new Set(asked);
    let [branches, answer] = [this.root, 0];
    for (let decision = branches[answer]; decision?.question; decision = branches[answer]) {
      left.delete(decision.question);
      [branches, answer] = [decision.next, decision.question.answerIn(numbers)];
    }
    for (const question of left) {
      const next: Decision<Result>['next'] = [];
      branches[answer] = { question, next, result: undefined };
      [branches, answer] = [next, question.answerIn(numbers)];
    }
    branches[answer] = { question: undefined, next: [], result };
    this.count += left.size + 1;
  }
}
