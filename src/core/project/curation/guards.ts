import { appendToLedger } from '../../evidence/ledger';
import { matchOfTip, namesCall } from '../../foresight/triggers';
import { Problem } from '../../text/problem';
import { changeTipFile } from '../../tips/files';
import { guardHash, type Tip } from '../../tips/tip';
import { changeTip } from './curate';
import { ledgerPath, type Project } from '../project';

/** Turning a guard on is also this user's approval of it, which one that came with a clone waits for. */
export function setGuard(project: Project, id: string, on: boolean): Promise<Tip> {
  return changeTip(project, id, async ({ tip, files }, now) => {
    const match = matchOfTip(tip);
    if (on && tip.status !== 'active') throw new Problem(`${tip.id} is ${tip.status}, so it can't be a guard.`);
    if (on && !(match && namesCall(match)))
      throw new Problem(
        `${tip.id} names no call to refuse. Give it a "match", such as { program: git, subcommand: push }.`,
      );
    if (on) appendToLedger(ledgerPath(project), [{ type: 'guarded', hash: guardHash(tip) }], now);
    for (const { path } of on ? files.slice(0, 1) : files)
      await changeTipFile(path, ({ guard = false }) => (guard === on ? {} : { guard: on || undefined }));
    return { ...tip, guard: on };
  });
}
