// A replay asks the same questions for each session and each way of delivering.

interface Store<Key, Value> {
  get(key: Key): Value | undefined;
  set(key: Key, value: Value): unknown;
}

function through<Input, Key, Value>(
  store: Store<Key, Value>,
  work: (input: Input) => Value,
  keyOf: (input: Input) => Key,
): (input: Input) => Value {
  return (input) => {
    const key = keyOf(input);
    let value = store.get(key);
    if (value === undefined) store.set(key, (value = work(input)));
    return value;
  };
}

/** Works once for each key, which is the input itself unless `keyOf` says otherwise. */
export function memoised<Input, Value>(
  work: (input: Input) => Value,
  keyOf: (input: Input) => unknown = (input) => input,
): (input: Input) => Value {
  return through(new Map<unknown, Value>(), work, keyOf);
}

/** Works once for each object, and keeps the result no longer than the object lives. */
export function weaklyMemoised<Input extends object, Value>(work: (input: Input) => Value): (input: Input) => Value {
  return through(new WeakMap<Input, Value>(), work, (input) => input);
}
