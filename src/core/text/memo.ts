// Answers that are kept, for questions that are asked over and over.

interface Options<Input> {
  /** By default, the input is its own key. */
  keyOf?: (input: Input) => unknown;
  /** With this many answers it starts afresh, which bounds a long-lived process's memory. */
  limit?: number;
}

/** Works once for each key. */
export function memoised<Input, Value>(
  work: (input: Input) => Value,
  { keyOf, limit = Infinity }: Options<Input> = {},
): (input: Input) => Value {
  const answers = new Map<unknown, Value>();
  return (input) => {
    const key = keyOf ? keyOf(input) : input;
    let answer = answers.get(key);
    if (answer === undefined) {
      if (answers.size >= limit) answers.clear();
      answers.set(key, (answer = work(input)));
    }
    return answer;
  };
}

/** Works once for each object, and keeps the answer no longer than the object lives. */
export function weaklyMemoised<Input extends object, Value>(work: (input: Input) => Value): (input: Input) => Value {
  const answers = new WeakMap<Input, Value>();
  return (input) => answers.get(input) ?? (answers.set(input, work(input)).get(input) as Value);
}
