/** A fault in a model or in a user's machine. It is reported as such, never as a verdict. */
export class ModelMistake extends Error {
  override readonly name = 'ModelMistake';
}

/** A run or a search was cut short, so it proves nothing. */
export class LimitReached extends Error {
  override readonly name = 'LimitReached';
  constructor(
    readonly limit: 'states' | 'time' | 'memory' | 'growth' | 'length',
    message: string,
  ) {
    super(message);
  }
}

/** Whether a run was given up because it never comes back to a state. */
export const isEndless = (error: unknown): error is LimitReached =>
  error instanceof LimitReached && (error.limit === 'growth' || error.limit === 'length');

export const ALL_BROKEN = 'the search stopped once every property was broken';
