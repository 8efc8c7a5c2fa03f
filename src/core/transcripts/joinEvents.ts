import { asObject, parseJson } from '../text/json';
import { eventFolderOf } from './eventFolder';
import { isEvent } from './readers/openHands';
import { readLines, withSource, type Input } from './source';

/**
 * Puts each folder of events in the place of its files. `isKnown` spares a look into one that has been read before.
 * Other numbered files in a folder of that name stay as they are.
 */
export async function joinEvents(inputs: Input[], isKnown: (folder: string) => boolean): Promise<Input[]> {
  const verdicts = new Map<string, boolean>();
  const result = new Set<Input>();
  for (const input of inputs) {
    const folder = typeof input === 'string' ? eventFolderOf(input) : undefined;
    if (folder && !verdicts.has(folder)) verdicts.set(folder, isKnown(folder) || (await opensWithEvent(folder)));
    result.add(folder && verdicts.get(folder) ? folder : input);
  }
  return [...result];
}

function opensWithEvent(folder: string): Promise<boolean> {
  return withSource(folder, async (source) => {
    let first: unknown;
    await readLines(source, 0, (line) => (first = parseJson(line.toString())) === undefined);
    return isEvent(asObject(first));
    // Whatever is wrong is reported when the files are read one by one.
  }).catch(() => false);
}
