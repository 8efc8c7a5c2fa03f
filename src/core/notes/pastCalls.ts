// The calls of all sessions in the order in which they were made. A command is parsed only if something asks about it.
import { moveOf, type Move } from '../foresight/move';
import type { PastCall } from '../foresight/trail';
import { portable } from '../learning/examples';
import { compareText, groupBy } from '../text/collections';
import { hashOf } from '../text/hash';
import { oneLine } from '../text/phrases';
import type { Evidence } from '../tips/tip';
import { rootSessionId } from '../transcripts/session';

export interface SessionCall extends PastCall {
  session: string;
  root?: string;
}

/** One command of a call. */
export interface Use {
  call: SessionCall;
  stage: Move['stages'][number];
}

export const byTime = (a: SessionCall, b: SessionCall): number =>
  compareText(a.time, b.time) || compareText(a.session, b.session) || a.step - b.step;

export const sameSession = (a: { session: string }, b: { session: string }): boolean =>
  rootSessionId(a.session) === rootSessionId(b.session);

export class PastCalls {
  readonly all: SessionCall[];
  private readonly bySession: Map<string, SessionCall[]>;
  private readonly parsed = new Map<SessionCall, Use[]>();
  private readonly passed = new Map<string, Use[]>();

  constructor(calls: SessionCall[]) {
    this.all = calls.toSorted(byTime);
    this.bySession = groupBy(this.all, ({ session }) => session);
  }

  usesIn(call: SessionCall): Use[] {
    const uses = this.parsed.get(call) ?? moveOf(call, call.root).stages.map((stage) => ({ call, stage }));
    this.parsed.set(call, uses);
    return uses;
  }

  /** The commands of every call that worked and holds these words, oldest first. */
  successes(...words: string[]): Use[] {
    const key = words.join(' ');
    const uses =
      this.passed.get(key) ??
      this.all
        .filter(({ result, command }) => result === 'succeeded' && words.every((word) => command?.includes(word)))
        .flatMap((call) => this.usesIn(call));
    this.passed.set(key, uses);
    return uses;
  }

  /** The calls of a session that come after this step. */
  after({ session, step }: { session: string; step: number }): SessionCall[] {
    return this.bySession.get(session)?.filter((call) => call.step > step) ?? [];
  }

  at({ session, step }: Evidence): SessionCall | undefined {
    return this.bySession.get(session)?.find((call) => call.step === step);
  }
}

export function evidenceOf({
  session,
  step,
  time,
  root,
  command,
  tool,
  input,
  failure,
  evidence,
}: SessionCall): Evidence {
  const call = oneLine(portable(command ?? [tool, ...Object.values(input ?? {})].join(' '), root), 90);
  return {
    id: evidence ?? hashOf(session, String(step)),
    session,
    step,
    date: time,
    excerpt: oneLine(failure ? `${call} → ${portable(failure.error, root)}` : call, 200),
  };
}
