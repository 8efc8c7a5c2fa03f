// What one running session has been given and has done. Its hooks can run at the same moment, as when two agents'
// settings both fire, so each appends its claim and then reads back who was first.
import { statSync } from 'node:fs';
import { join } from 'node:path';
import type { Arm } from '../../evidence/assignments';
import type { RecentCall } from '../../foresight/fingerprints';
import { appendToJournal, readJournal, readPart } from '../../system/journal';
import { fileNameFor } from '../../text/checksum';
import { uniqueBy } from '../../text/collections';

export interface Claim {
  /** The same for two hooks that were fired by one event. */
  event: string;
  /** A subagent's id. It has a context of its own, and the session's budget. */
  context?: string;
  /** The context was compacted or cleared, and holds no tip any more. */
  emptied?: true;
  briefs?: true;
  /** Fingerprints of tips, and the names of notices. */
  gives?: string[];
  tokens?: number;
}

type Written = Claim & { at: number; by: string };

export interface Standing {
  given: Set<string>;
  spent: number;
  /** The context was emptied, and no hook since has been able to carry a briefing. */
  owedBriefing: boolean;
}

export interface LiveCall extends RecentCall {
  event: string;
  at: number;
  context?: string;
}

const LIVE_VERSION = 1;
/** Two hooks for one event start within this time of each other. */
const SAME_EVENT_MS = 3000;
/** About the last sixty calls. */
const RECENT_BYTES = 8 * 1024;
const MAX_NEW_BYTES = 4 * 1024 * 1024;

export const liveFolder = (state: string): string => join(state, 'hooks', 'sessions');

export class LiveSession {
  private readonly path: string;

  constructor(
    state: string,
    session: string,
    private readonly context?: string,
  ) {
    this.path = join(liveFolder(state), fileNameFor(session));
  }

  standing(): Standing {
    const standing: Standing = { given: new Set(), spent: 0, owedBriefing: false };
    for (const { context, emptied, briefs, gives = [], tokens = 0 } of this.upheld()) {
      if (!briefs) standing.spent += tokens;
      if (context !== this.context) continue;
      if (emptied) standing.given.clear();
      if (emptied ?? briefs) standing.owedBriefing = !briefs;
      for (const name of gives) standing.given.add(name);
    }
    return standing;
  }

  /** False where another hook has answered this event, or has just given one of these tips. */
  claim(claim: Claim): boolean {
    const by = `${process.pid}-${Math.random()}`;
    appendToJournal(`${this.path}.given`, LIVE_VERSION, [{ ...claim, context: this.context, at: Date.now(), by }]);
    return this.upheld().some((each) => each.by === by);
  }

  /** The arm that each tip has in this session and its subagents. The first to be drawn stands, so `fresh` says whose did. */
  assign(drawn: [tip: string, arm: Arm][]): { arms: Map<string, Arm>; fresh: string[] } {
    const path = `${this.path}.arms`;
    const read = (): { tip: string; arm: Arm; by: string }[] =>
      uniqueBy(readJournal(path, LIVE_VERSION), ({ tip }) => tip);
    const [known, by] = [new Set(read().map(({ tip }) => tip)), `${process.pid}-${Math.random()}`];
    appendToJournal(
      path,
      LIVE_VERSION,
      drawn.filter(([tip]) => !known.has(tip)).map(([tip, arm]) => ({ tip, arm, by })),
    );
    const all = read();
    return {
      arms: new Map(all.map(({ tip, arm }) => [tip, arm])),
      fresh: all.filter((each) => each.by === by).map(({ tip }) => tip),
    };
  }

  /** What the transcript has gained since this was last asked. Nothing the first time, so its length costs nothing. */
  newBytes(transcript: string): Buffer {
    const size = statSync(transcript, { throwIfNoEntry: false })?.size ?? 0;
    const [{ read = size } = {}] = readJournal<{ read: number }>(`${this.path}.read`, LIVE_VERSION, 64).slice(-1);
    appendToJournal(`${this.path}.read`, LIVE_VERSION, [{ read: size }]);
    return readPart(transcript, read, Math.min(size - read, MAX_NEW_BYTES));
  }

  /** Adds a call, and gives the latest of this context, oldest first. */
  note(call: Omit<LiveCall, 'at' | 'context'>): LiveCall[] {
    appendToJournal(`${this.path}.calls`, LIVE_VERSION, [{ ...call, context: this.context, at: Date.now() }]);
    return this.recent();
  }

  recent(): LiveCall[] {
    return readJournal<LiveCall>(`${this.path}.calls`, LIVE_VERSION, RECENT_BYTES)
      .filter(({ context }) => context === this.context)
      .filter((call, i, all) => !all.slice(Math.max(0, i - 3), i).some((earlier) => isRepeat(earlier, call)));
  }

  private upheld(): Written[] {
    const upheld: Written[] = [];
    const given = new Map<string | undefined, Set<string>>();
    for (const claim of readJournal<Written>(`${this.path}.given`, LIVE_VERSION)) {
      const had = (!claim.emptied && given.get(claim.context)) || new Set();
      // After a compaction, what looks like an earlier event is a new one.
      const since = Math.max(
        0,
        upheld.findLastIndex(({ emptied }) => emptied),
      );
      if (upheld.slice(since).some((earlier) => isRepeat(earlier, claim)) || claim.gives?.some((name) => had.has(name)))
        continue;
      given.set(claim.context, new Set([...had, ...(claim.gives ?? [])]));
      upheld.push(claim);
    }
    return upheld;
  }
}

function isRepeat(earlier: Written | LiveCall, later: Written | LiveCall): boolean {
  return earlier.event === later.event && earlier.context === later.context && later.at - earlier.at < SAME_EVENT_MS;
}
