// Turns that follow one another become the history of one job.
import { purposeOf, type Purpose } from '../learning/commands';
import { redacted, type Candidate } from '../learning/distil';
import { exampleOf, matchOf, programIn } from '../learning/examples';
import { subtasksOfTask } from '../recall/subtasks';
import { compareText, uniqueBy } from '../text/collections';
import { capitalise, code } from '../text/phrases';
import { positionFingerprint } from '../tips/position';
import type { Tip } from '../tips/tip';
import { advises } from './advice';
import { evidenceOf, type PastCalls, type Use } from './pastCalls';
import { dayOf, inOrder, periodOf, sourcesOf, type Finding, type Period } from './topic';
import { successesOf, type Turn } from './turns';
import { isWay, keyOfWay, optionsOf, type Way } from './ways';

const JOBS: Record<Purpose, { topic: string; job: string }> = {
  test: { topic: 'run tests', job: 'run the tests' },
  lint: { topic: 'check the code', job: 'check the code' },
  build: { topic: 'build', job: 'build' },
  install: { topic: 'install dependencies', job: 'install dependencies' },
};

/** One way, for as long as it was the practice. */
interface Reign {
  way: Way;
  uses: Use[];
  /** The turns that began and ended it. */
  began?: Turn;
  ended?: Turn;
}

/** `tips` are those that may advise a way, and so have no position among them. */
export function practicesOf(turns: Turn[], calls: PastCalls, tips: Tip[]): Finding[] {
  const chains: [Turn, ...Turn[]][] = [];
  for (const turn of turns) {
    const { stage } = turn.old;
    const chain = chains.find((each) => {
      const last = each.at(-1) as Turn;
      return last.old.stage.folder === stage.folder && isWay(last.to, stage);
    });
    if (chain) chain.push(turn);
    else if (turn.before.length || advisersOf(tips, turn.from, [turn.old]).length) chains.push([turn]);
  }
  return chains.map((chain) => findingOf(chain, calls, tips));
}

function advisersOf(tips: Tip[], way: Way, uses: Use[]): Tip[] {
  const seen = new Set(uses.flatMap(({ stage }) => optionsOf(stage)));
  return tips.filter((tip) => advises(tip, way, seen));
}

function reignsOf(chain: [Turn, ...Turn[]], calls: PastCalls): Reign[] {
  const [first] = chain;
  const later = chain.map((began, i): Reign => {
    const ended = chain[i + 1];
    const uses = successesOf(calls, began.to, began.old.stage.folder).filter(
      ({ call }) => call.time >= began.time && (!ended || call.time <= ended.time),
    );
    return { way: began.to, uses: uses.length ? uses : [began.next], began, ended };
  });
  return [{ way: first.from, uses: first.before, ended: first }, ...later];
}

function findingOf(chain: [Turn, ...Turn[]], calls: PastCalls, tips: Tip[]): Finding {
  const [{ old, next, from, to }] = chain;
  const { folder = '.' } = old.stage;
  const purpose = purposeOf(old.stage) ?? purposeOf(next.stage);
  const known = purpose && JOBS[purpose];
  const topic = known?.topic ?? subtasksOfTask(`${from.name} ${to.name}`)[0] ?? programIn(from.name).toLowerCase();
  const where = folder === '.' ? '' : ` in ${code(folder)}`;
  const reigns = reignsOf(chain, calls);
  const fingerprintOf = ({ way }: Reign): string => positionFingerprint('practice', folder, keyOfWay(way));

  const periods: Period[] = [];
  const candidates: Candidate[] = [];
  for (const reign of reigns) {
    const { way, uses, began } = reign;
    const [command = ''] = (uses.length ? uses : [old])
      .map(({ stage, call }) => exampleOf(stage, call.root))
      .sort((a, b) => a.length - b.length || compareText(a, b));
    const evidence = uses.length
      ? uses.map(({ call }) => evidenceOf(call))
      : advisersOf(tips, way, [old]).flatMap(sourcesOf).sort(inOrder);
    const position = known ? `${known.job}${where} with ${code(command)}` : `use ${code(command)}${where}`;
    const fingerprint = fingerprintOf(reign);
    periods.push({ ...periodOf(`${capitalise(position)}.`, evidence, began?.cause), fingerprint });
    if (!uses.length) continue;
    const flags = began?.from.needs.filter((option) => option.startsWith('-')) ?? [];
    const isTold = began && (began.from.name !== way.name || flags.length > 0);
    candidates.push({
      fingerprint,
      evidence: [...(began?.cause.sources ?? []), ...evidence.slice(0, 1)],
      advice: redacted({
        category: 'strategy',
        priority: 'high',
        domain: programIn(way.name),
        subtask: topic,
        content: `${capitalise(position)}${began ? `. That has been the way here since ${dayOf(began.time)}` : ''}.`,
        trigger: known ? `About to ${known.job}${where}` : `About to run ${code(way.name)}, or what it replaced`,
        // The old way is never shown to an agent. It is here so that a call of it, or a search for it, finds the new.
        tags: [way.name, began?.from.name ?? way.name].flatMap((name) => name.split(' ')),
        match: isTold
          ? matchOf(began.old.stage.name, { ...(flags.length > 0 && { flags }), ...(where && { folder }) })
          : undefined,
      }),
    });
  }

  // A way can come back. Only its latest reign says how its tips stand.
  const latest = uniqueBy(reigns.toReversed(), fingerprintOf);
  const superseded = latest.flatMap((reign) => {
    const { way, uses, ended } = reign;
    const heir = reigns[reigns.indexOf(reign) + 1];
    if (!ended || !heir) return [];
    const worksElsewhere = successesOf(calls, way).some(({ call }) => call.time > ended.time);
    const current = (latest[0] as Reign).way;
    const stale = worksElsewhere
      ? []
      : advisersOf(tips, way, [...uses, ended.old]).filter((tip) => !advises(tip, current));
    const because = `${code(keyOfWay(way))} gave way to ${code(keyOfWay(heir.way))} on ${dayOf(ended.time)}`;
    return [fingerprintOf(reign), ...stale.map(({ fingerprint }) => fingerprint)].map((fingerprint) => ({
      fingerprint,
      by: fingerprintOf(heir),
      date: ended.time,
      because,
    }));
  });
  return {
    topic,
    thread: { subject: known ? `How to ${known.job}${where}` : `${code(from.name)} and what replaced it`, periods },
    candidates: uniqueBy(candidates.toReversed(), ({ fingerprint }) => fingerprint).reverse(),
    superseded,
  };
}
