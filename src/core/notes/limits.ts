// A tip says that something fails here, and in a later session it works: the tool was upgraded, or the script written.
import { formsOf } from '../learning/commands';
import { redacted, type Candidate } from '../learning/distil';
import { exampleOf } from '../learning/examples';
import { missingProgram } from '../learning/rules/missingProgram';
import { unknownFlag } from '../learning/rules/unknownFlag';
import { helperForm, missingHelper, unknownSubcommand } from '../learning/rules/unknownName';
import { code } from '../text/phrases';
import { textOf } from '../text/shell';
import { positionFingerprint } from '../tips/position';
import { sessionCount, type Evidence } from '../tips/tip';
import { topicOf } from './grouping';
import { evidenceOf, sameSession, type PastCalls } from './pastCalls';
import { dayOf, inOrder, periodOf, type Finding } from './topic';

/** These say that a name does not exist, so any use of it that works is news. */
const ABOUT_A_NAME = new Set([unknownFlag, unknownSubcommand, missingProgram, missingHelper].map(({ name }) => name));
/** What goes back and forth more often than this depends on something that the calls don't show. */
const MAX_RUNS = 3;

interface Run {
  works: boolean;
  evidence: [Evidence, ...Evidence[]];
}

function successesOf(
  { form = '', rule = '', evidence }: Candidate,
  calls: PastCalls,
): { shown: string; all: Evidence[] } {
  if (rule === missingHelper.name) {
    const passed = calls.all.filter(
      ({ result, tool, input }) => result === 'succeeded' && helperForm(tool, input) === form,
    );
    return { shown: form.slice(form.indexOf(' ') + 1), all: passed.map(evidenceOf) };
  }
  const failed = evidence.flatMap((each) => calls.at(each) ?? []).flatMap((call) => calls.usesIn(call));
  // A script can be missing from one folder only, and any other error can depend on the operands too.
  const anywhere = rule === unknownFlag.name || rule === missingProgram.name;
  const passed = calls
    .successes(...form.split(/[ =⏎]+/))
    .filter(({ stage }) => formsOf(stage).includes(form))
    .filter(
      ({ stage }) =>
        anywhere ||
        failed.some(
          (use) => use.stage.folder === stage.folder && (ABOUT_A_NAME.has(rule) || textOf(use.stage) === textOf(stage)),
        ),
    );
  const [first] = passed;
  return {
    shown: first && !ABOUT_A_NAME.has(rule) ? exampleOf(first.stage, first.call.root) : form,
    all: passed.map(({ call }) => evidenceOf(call)),
  };
}

function runsOf(failures: Evidence[], successes: Evidence[]): Run[] {
  const runs: Run[] = [];
  const failed = new Set(failures);
  for (const each of [...failures, ...successes].sort(inOrder)) {
    const last = runs.at(-1);
    if (last?.works === !failed.has(each)) last.evidence.push(each);
    else runs.push({ works: !failed.has(each), evidence: [each] });
  }
  return runs;
}

/** Each state must have outlasted the session in which it began. One bad session between good ones is no change. */
function isLasting(runs: Run[]): boolean {
  return runs.every(({ evidence }, i) => {
    const next = runs[i + 1]?.evidence[0];
    return !next || (!sameSession(evidence[0], next) && (i === 0 || sessionCount(evidence) > 1));
  });
}

/** `lesson` is a rule's, with the `form` that it says fails. */
export function limitOf(lesson: Candidate, calls: PastCalls): Finding | undefined {
  const { advice, fingerprint, evidence: failures, rule = '' } = lesson;
  const { shown, all } = successesOf(lesson, calls);
  const runs = runsOf(failures, all);
  const last = runs.at(-1);
  if (!last || runs.length < 2 || runs.length > MAX_RUNS || !isLasting(runs)) return undefined;
  if (runs[0]?.works && !ABOUT_A_NAME.has(rule)) return undefined;

  const topic = topicOf(advice);
  const lifted = positionFingerprint('works', fingerprint);
  const periods = runs.map(({ works, evidence }, i) => {
    const cause = { text: `${code(shown)} ${works ? 'was run again, and worked' : 'failed'}.`, sources: [evidence[0]] };
    return {
      ...periodOf(works ? `${code(shown)} works here.` : advice.content, evidence, i ? cause : undefined),
      fingerprint: works ? lifted : fingerprint,
    };
  });
  const finding: Finding = {
    topic,
    thread: { subject: `Whether ${code(shown)} works`, periods },
    candidates: [],
    superseded: [],
  };
  const [since] = runs.findLast(({ works }, i) => works && i > 0)?.evidence ?? [];
  if (!since) return finding;

  const { date } = last.evidence[0];
  const successor: Candidate = {
    fingerprint: lifted,
    evidence: [since],
    advice: redacted({
      // It spares a detour and warns of no mistake, so it has no place in a briefing.
      category: 'optimization',
      priority: 'low',
      domain: advice.domain,
      subtask: topic,
      content: `${code(shown)} works here, and has since ${dayOf(since.date)}.`,
      trigger: advice.trigger,
      tags: advice.tags,
    }),
  };
  const [ended, by] = last.works ? [fingerprint, lifted] : [lifted, fingerprint];
  return {
    ...finding,
    // The old tip is written even if its end was read first, so that the order of reading leaves no trace.
    candidates: [...(last.works ? [{ ...lesson, workedSince: undefined }] : []), successor],
    superseded: [
      { fingerprint: ended, by, date, because: `${code(shown)} ${last.works ? 'worked' : 'failed'} on ${dayOf(date)}` },
    ],
  };
}
