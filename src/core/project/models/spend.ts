// Tokens sent to a model today, over all projects.
import { join } from 'node:path';
import { ModelProblem, type Chat } from '../../models/chat';
import { ensurePrivateFolder, readState, writeState } from '../../system/files';
import { withLock } from '../../system/lock';
import { count } from '../../text/phrases';
import type { Project } from '../project';

export interface Spend {
  day: string;
  asked: number;
  background: number;
}

const SPEND_VERSION = 1;
const pathIn = ({ home }: Pick<Project, 'home'>): string => join(home, 'spend.json');

/** Where a provider reports no usage. It errs high: code takes more tokens than prose. */
const estimate = (...texts: string[]): number => Math.ceil(Buffer.byteLength(texts.join('')) / 3);
/** Set aside for a reply until its real size is known. */
const REPLY_ALLOWANCE = 2000;

export function spendToday(project: Pick<Project, 'home'>): Spend {
  const day = new Date().toISOString().slice(0, 10);
  const saved = readState<Spend>(pathIn(project), SPEND_VERSION);
  return saved?.day === day ? saved : { day, asked: 0, background: 0 };
}

export class CapReached extends ModelProblem {}

/** Counts what a chat uses. With a cap, a request is made only if its tokens could be set aside first. */
export function metered(project: Project, chat: Chat, backgroundCap?: number): Chat & { used: number } {
  const account = backgroundCap === undefined ? 'asked' : 'background';
  const add = (tokens: number, cap = Infinity): Promise<void> => {
    ensurePrivateFolder(project.home);
    return withLock(join(project.home, 'spend.lock'), () => {
      const spend = spendToday(project);
      if (spend[account] + tokens > cap)
        throw new CapReached(`Today's cap of ${count(cap, 'token')} leaves no room for more.`);
      writeState(pathIn(project), SPEND_VERSION, { ...spend, [account]: Math.max(0, spend[account] + tokens) });
    });
  };
  const meter = {
    ...chat,
    used: 0,
    ask: (async (request, signal) => {
      const reserved = estimate(request.system, request.user) + REPLY_ALLOWANCE;
      await add(reserved, backgroundCap);
      // A request that failed may still have been charged for.
      let tokens = reserved - REPLY_ALLOWANCE;
      try {
        const reply = await chat.ask(request, signal);
        tokens = reply.tokens ?? tokens + estimate(reply.text);
        meter.used += tokens;
        return reply;
      } finally {
        await add(tokens - reserved);
      }
    }) satisfies Chat['ask'],
  };
  return meter;
}
