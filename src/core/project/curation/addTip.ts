import { appendToLedger } from '../../evidence/ledger';
import { redacted } from '../../learning/distil';
import { matchOf, programIn, quote } from '../../learning/examples';
import type { Failure } from '../../learning/observe';
import { signatureOf } from '../../text/errors';
import { hashOf } from '../../text/hash';
import { code } from '../../text/phrases';
import { Problem } from '../../text/problem';
import { createTipFile } from '../../tips/files';
import { contentKey, newTip, wordingHash, type Draft, type Evidence, type Tip } from '../../tips/tip';
import { changeStore } from '../store/catalog';
import { ledgerPath, type Project } from '../project';

/** The start of a tip about a failure that no rule could explain. A person adds what to do. */
export function draftFromFailure({ name, command, error }: Failure): Draft {
  const fails = error ? `fails with ${quote(error)}` : 'fails';
  return {
    category: 'recovery',
    domain: programIn(name),
    content: `${code(command)} ${fails}.`,
    trigger: `${code(name)} ${fails}`,
    tags: [programIn(name)],
    match: matchOf(name, error ? { error: signatureOf(error) } : {}),
  };
}

/** A person's own words need no review, unless they are a failure with no advice yet. */
export async function addTip(
  project: Project,
  draft: Draft,
  evidence: Evidence[] = [],
): Promise<{ tip: Tip; path: string }> {
  const advice = redacted({ ...draft, content: draft.content.trim() });
  if (!advice.content) throw new Problem('A tip needs some text.');
  return changeStore(project, async ({ tips }) => {
    const twin = tips.find(({ tip }) => contentKey(tip.content) === contentKey(advice.content));
    if (twin) throw new Problem(`${twin.tip.id} already says that.`);
    const now = new Date();
    const source = {
      trajectory_id: evidence[0]?.session ?? 'unknown-trajectory',
      outcome: evidence.length ? 'failure' : 'unknown',
      description: 'Written by hand',
    };
    const tip = newTip(advice, { source, fingerprint: '', evidence }, now);
    tip.fingerprint = hashOf('id', tip.id);
    if (evidence.length && !advice.steps.length)
      Object.assign(tip, {
        status: 'held',
        held_because: 'it does not say yet what to do; add steps, then approve it',
      });
    appendToLedger(
      ledgerPath(project),
      [{ type: 'approved', fingerprint: tip.fingerprint, wording: wordingHash(tip) }],
      now,
    );
    return { tip, path: await createTipFile(project.store, tip) };
  });
}
