// The figures of a replay.
import { indexPast, situationsOf } from '../../foresight/situations';
import type { Trail } from '../../foresight/trail';
import { memoised } from '../../text/memo';
import type { Tip } from '../../tips/tip';

export interface Figures {
  /** The repeats whose tip was in context beforehand, and the median number of calls by which it was early. */
  covered: number;
  callsEarly?: number;
  deliveries: number;
  /** Deliveries of a tip whose situation did not come up in the rest of the session. */
  falseAlarms: number;
  tokensPerSession: number;
  /** Lost to the repeats that it did not cover. */
  lostCalls: number;
  lostTokens: number;
}

interface Repeat {
  at: number;
  lessons: string[];
  lostCalls: number;
  lostTokens: number;
}

type Running = Omit<Figures, 'covered' | 'callsEarly' | 'tokensPerSession'> & { leads: number[]; tokens: number };

export class Scorecard {
  readonly totals = { repeats: 0, lostCalls: 0, lostTokens: 0 };
  private readonly running = new Map<string, Running>();
  private session?: { repeats: Repeat[]; lastOccasionOf: (lesson: string) => number };

  /** `lessons` gives, by evidence id, the lessons that a failure turned out to belong to. */
  constructor(private readonly lessons: Map<string, string[]>) {}

  startSession(trail: Trail, known: Tip[]): void {
    const tipOf = (lesson: string): Tip | undefined => known.find(({ fingerprint }) => fingerprint === lesson);
    const repeats = trail.calls.flatMap(({ evidence = '', failure }, at): Repeat[] => {
      const lessons = this.lessons.get(evidence)?.filter(tipOf) ?? [];
      return failure && lessons.length ? [{ ...failure, at, lessons }] : [];
    });
    const past = indexPast([trail]);
    const lastOccasionOf = memoised((lesson: string) => {
      const tip = tipOf(lesson);
      const occasions = [
        ...repeats.filter(({ lessons }) => lessons.includes(lesson)),
        ...(tip ? situationsOf(tip, past) : []),
      ];
      return Math.max(...occasions.map(({ at }) => at));
    });
    this.session = { repeats, lastOccasionOf };
    for (const { lostCalls, lostTokens } of repeats) {
      this.totals.repeats++;
      this.totals.lostCalls += lostCalls;
      this.totals.lostTokens += lostTokens;
    }
  }

  /** `givenAt` has, by fingerprint, the call after which each tip was given. */
  add(method: string, givenAt: Map<string, number>, tokens: number): void {
    if (!this.session) return;
    const { repeats, lastOccasionOf } = this.session;
    const running = this.running.get(method) ?? {
      leads: [],
      tokens: 0,
      deliveries: 0,
      falseAlarms: 0,
      lostCalls: 0,
      lostTokens: 0,
    };
    this.running.set(method, running);
    running.tokens += tokens;
    for (const { at, lessons, lostCalls, lostTokens } of repeats) {
      const lead = at - Math.min(...lessons.map((lesson) => givenAt.get(lesson) ?? Infinity));
      if (lead <= 0) continue;
      running.leads.push(lead);
      running.lostCalls -= lostCalls;
      running.lostTokens -= lostTokens;
    }
    for (const [lesson, at] of givenAt) {
      running.deliveries++;
      running.falseAlarms += Number(lastOccasionOf(lesson) < at);
    }
  }

  figures(sessions: number): (Figures & { name: string })[] {
    return [...this.running].map(([name, { leads, tokens, deliveries, falseAlarms, lostCalls, lostTokens }]) => ({
      name,
      covered: leads.length,
      callsEarly: leads.toSorted((a, b) => a - b)[leads.length >> 1],
      deliveries,
      falseAlarms,
      tokensPerSession: tokens / sessions,
      lostCalls: this.totals.lostCalls + lostCalls,
      lostTokens: this.totals.lostTokens + lostTokens,
    }));
  }
}
