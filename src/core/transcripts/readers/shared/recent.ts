// Notes on the latest few of something, kept in a reader's memory. They stay small however long the transcript is.

/** Above the number of calls that any agent has under way at once. */
const KEPT = 64;

export function remember<T>(notes: T[], note: T): T {
  if (notes.push(note) > KEPT) notes.shift();
  return note;
}

/** Removes and gives the oldest note that matches. */
export function take<T>(notes: T[], matches: (note: T) => boolean): T | undefined {
  const at = notes.findIndex(matches);
  return at < 0 ? undefined : notes.splice(at, 1)[0];
}
