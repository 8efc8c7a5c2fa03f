// All that a hook needs of the tips, worked out beforehand. Each part is read from the file only when it is used.
import { closeSync, existsSync, openSync, readSync } from 'node:fs';
import { join } from 'node:path';
import type { Chances } from '../../evidence/assignments';
import type { BadPath } from '../../foresight/fingerprints';
import type { Forecast } from '../../foresight/forecast';
import type { Symptom } from '../../foresight/triggers';
import type { Indexed } from '../../recall/rank';
import { stampOf, writeCache } from '../../system/files';
import { checksumOf } from '../../text/checksum';
import { parseJson } from '../../text/json';
import { listTipFiles } from '../../tips/files';
import type { Match, Tip } from '../../tips/tip';
import { observedPath } from '../effect/observed';
import type { Site } from './connections';
import { memoised } from '../../text/memo';

export interface Card {
  /** With only its latest evidence. */
  tip: Tip;
  path: string;
  stamp: number;
  cites?: string[];
  /** The size of each of `piecesOf` this tip. */
  tokens: number[];
  /** Set where an experiment decides how it is delivered. */
  chances?: Chances;
}

/** A number in these parts is the position of a tip's card. */
export interface Parts {
  head: {
    /** The folders of the tips, and their stamps when the tips were read. */
    folders: string[];
    stamps: Stamps;
    /** The most tokens that one session is given, besides its briefings. */
    budget: number;
    learns: boolean;
    tips: number;
  };
  briefing: number[];
  symptoms: (Symptom & { card: number })[];
  /** By a file or folder of the project: the tips about it. */
  paths: [string, number[]][];
  /** By fingerprint, the cards of the tips that can be foreseen. */
  foreseeable: Record<string, number>;
  forecast: Forecast;
  badPaths: BadPath[];
  guards: { match: Match; card: number }[];
  summaries: Indexed['summary'][];
  /** Where each tip's line starts in `phrases`. */
  lines: number[];
}

export interface Playbook {
  part<Name extends keyof Parts>(name: Name): Parts[Name];
  /** See `phrasesOf`. */
  phrases(): Buffer;
  card(position: number): Card;
}

interface Stamps {
  /** Moves when a tip is added, removed, or changed by us. It costs the same however many there are. */
  quick: string;
  /** Moves on an edit by hand too. */
  full: string;
}

export function stampNow(kind: keyof Stamps, state: string, folders: string[]): string {
  const paths =
    kind === 'quick'
      ? [...folders, join(state, 'ledger.jsonl'), join(state, 'settings.json'), observedPath(state)]
      : folders.flatMap(listTipFiles);
  return checksumOf(paths.map(stampOf).join());
}

/** Whether the playbook was made from the tips as they are now, as far as that kind of stamp can tell. */
export function isFresh(site: Site, kind: keyof Stamps): boolean {
  const { folders = [], stamps } = withPlaybook(site, (playbook) => playbook.part('head')) ?? {};
  const holds = (each: keyof Stamps): boolean => stamps?.[each] === stampNow(each, site.state, folders);
  return holds('quick') && (kind === 'quick' || holds('full'));
}

/** Raise it when a part changes. Each checkout has its own file, since each has its own shared tips. */
const PLAYBOOK_VERSION = 2;
export const playbookPath = ({ state, checkout }: Site): string =>
  join(state, 'cache', `playbook-${PLAYBOOK_VERSION}-${checksumOf(checkout.top)}`);

/** The file opens with a table of where each part lies, padded to this size. */
const TABLE_BYTES = 1024;
type Table = Record<string, [start: number, length: number]>;

export function writePlaybook(site: Site, parts: Parts, phrases: Buffer, cards: Card[]): void {
  const json = (value: unknown): Buffer => Buffer.from(JSON.stringify(value));
  const bodies = cards.map(json);
  const ends = Buffer.alloc(4 * (cards.length + 1));
  bodies.forEach(({ length }, i) => ends.writeUInt32LE(ends.readUInt32LE(4 * i) + length, 4 * (i + 1)));
  const sections = [
    ...Object.entries(parts).map(([name, value]) => [name, json(value)] as const),
    ...Object.entries({ phrases, ends, cards: Buffer.concat(bodies) }),
  ];
  let end = TABLE_BYTES;
  const table = Object.fromEntries(sections.map(([name, { length }]) => [name, [(end += length) - length, length]]));
  const opening = Buffer.from(JSON.stringify(table).padEnd(TABLE_BYTES));
  writeCache(playbookPath(site), Buffer.concat([opening, ...sections.map(([, bytes]) => bytes)]));
}

/** Gives undefined, without calling `use`, where the file is missing or damaged. */
export function withPlaybook<T>(site: Site, use: (playbook: Playbook) => T): T | undefined {
  if (!existsSync(playbookPath(site))) return undefined;
  // One descriptor for all the parts, so that a rebuild meanwhile can't mix two files.
  const file = openSync(playbookPath(site), 'r');
  const read = (start: number, length: number): Buffer => {
    const bytes = Buffer.allocUnsafe(length);
    return bytes.subarray(0, readSync(file, bytes, 0, length, start));
  };
  try {
    const table = parseJson(read(0, TABLE_BYTES).toString()) as Table | undefined;
    const [cardsStart, cardsLength] = table?.cards ?? [];
    if (!table || !cardsStart || !read(cardsStart + (cardsLength ?? 0) - 1, 1).length) return undefined;
    const section = (name: string): Buffer => read(...(table[name] ?? [0, 0]));
    const parts: Partial<Parts> = {};
    const cardAt = (position: number): Card => {
      const ends = read((table.ends?.[0] ?? 0) + 4 * position, 8);
      const [start, end] = [ends.readUInt32LE(0), ends.readUInt32LE(4)];
      return JSON.parse(read(cardsStart + start, end - start).toString()) as Card;
    };
    return use({
      part: (name) => (parts[name] ??= JSON.parse(section(name).toString()) as Parts[typeof name]),
      phrases: () => section('phrases'),
      card: memoised(cardAt),
    });
  } finally {
    closeSync(file);
  }
}

export function hasGuards(site: Site): boolean {
  return withPlaybook(site, (playbook) => playbook.part('guards').length > 0) ?? false;
}
