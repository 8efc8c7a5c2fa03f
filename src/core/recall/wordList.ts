// Words and how common each is, as one string that is searched where it lies, so that loading it costs nothing.
// The words are lower case and sorted. Each is followed by a capital letter, which gives its band.

/** Each band ends this many times further down the list than the one before. */
const BAND_RATIO = 1.25;
/** The commonest words, this many of them, are in band 0. */
const FIRST_BAND = 130;
const [A, Z] = [65, 90];

/** Takes words, commonest first. */
export function packWords(words: string[]): string {
  const bandAt = (rank: number): number => Math.round(Math.log(Math.max(1, rank / FIRST_BAND)) / Math.log(BAND_RATIO));
  return words
    .map((word, rank) => word + String.fromCharCode(Math.min(Z, A + bandAt(rank))))
    .sort()
    .join('');
}

/** From 0 for the commonest words to 25 at most, or undefined for a word that is not in the list. */
export function bandIn(list: string, word: string): number | undefined {
  for (let [low, high] = [0, list.length]; low < high;) {
    let start = (low + high) >> 1;
    let end = start;
    while (start > low && list.charCodeAt(start - 1) > Z) start--;
    while (list.charCodeAt(end) > Z) end++;
    const found = list.slice(start, end);
    if (found === word) return list.charCodeAt(end) - A;
    if (found < word) low = end + 1;
    else high = start;
  }
  return undefined;
}
