import { distil } from '../../src/core/learning/distil';
import { digest } from '../../src/core/project/learning/digest';
import { addWorked, emptyHistory } from '../../src/core/project/sessions/history';
import { riskOf } from '../../src/core/tips/risk';

/** The tips that these transcripts give together, each with `held` and its evidence. */
export async function mine(...transcripts) {
  const history = emptyHistory();
  const sightings = [];
  for (const text of transcripts) {
    const found = await digest({ name: 'session', text }, { undated: '2026-01-01T00:00:00.000Z' });
    sightings.push(...found.sightings);
    addWorked(history, found.worked);
  }
  return distil(sightings, history.worked)
    .filter(({ workedSince }) => !workedSince)
    .map(({ advice, evidence, hold }) => ({ ...advice, evidence, held: hold ?? riskOf(advice) }));
}
