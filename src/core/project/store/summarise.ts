import { embeddedText } from '../../recall/fusion';
import { subtaskOfTip } from '../../recall/subtasks';
import { indexTerms } from '../../recall/terms';
import { hashOf } from '../../text/hash';
import { citationsOf } from '../../tips/citations';
import { riskOf } from '../../tips/risk';
import { sessionCount, type Tip } from '../../tips/tip';
import type { Summary } from './snapshotFile';

export function summarise(tip: Tip): Summary {
  const { id, fingerprint, status, category, domain, priority, created } = tip;
  const cites = citationsOf(tip);
  return {
    ...{ id, fingerprint, status, category, domain, priority, created },
    sessions: sessionCount(tip.evidence),
    terms: indexTerms(tip),
    meaning: hashOf(embeddedText(tip)),
    risk: riskOf(tip),
    guard: tip.guard,
    subtask: subtaskOfTip(tip),
    ownSubtask: tip.subtask ? true : undefined,
    cites: cites.length ? cites : undefined,
  };
}
