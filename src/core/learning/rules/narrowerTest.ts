import { code } from '../../text/phrases';
import type { Stage } from '../../text/shell';
import { isCall, type Call } from '../../transcripts/session';
import { purposeOf, workIn } from '../commands';
import { exampleOf, programIn } from '../examples';
import { outlineOf } from '../outline';
import type { Rule } from '../rule';

/** Below this a whole run is cheap enough, and a wait for the user's approval could explain the gap. */
const SLOW_SECONDS = 30;
/** At this length one session is enough. */
const VERY_SLOW_SECONDS = 180;
const TIMES_FASTER = 4;

const TEST_FILE = /[._]test\.\w+$|\.spec\.\w+$|(?:^|\/)test_\w+\.py|_spec\.rb$/;
const FILTER = /^(?:-run|-k|-t|-g|--grep|--filter|--testNamePattern|--tests)$/;

/** The call's time is the test run's only if that is all it did. */
function onlyTestIn(call: Call): Stage | undefined {
  const [stage, ...others] = outlineOf(call).runsTests ? workIn(call) : [];
  return stage && !others.length && purposeOf(stage) === 'test' && call.seconds !== undefined ? stage : undefined;
}

const isNarrow = ({ args }: Stage): boolean => args.some((arg) => TEST_FILE.test(arg) || FILTER.test(arg));

function template(stage: Stage): Stage {
  const words = stage.words.map((word, i) =>
    TEST_FILE.test(word) ? '<test file>' : FILTER.test(stage.words[i - 1] ?? '') ? '<name>' : word,
  );
  return { ...stage, words };
}

function median(values: string[]): number {
  return values.map(Number).sort((a, b) => a - b)[values.length >> 1] ?? 0;
}

export const narrowerTest: Rule<{ whole: string; narrow: string; slow: string; fast: string }> = {
  name: 'narrower-test',

  spot(moment) {
    const { step, session } = moment;
    const stage = onlyTestIn(step);
    if (!stage || !isNarrow(stage)) return undefined;
    for (const call of [...moment.before, ...moment.after].filter(isCall)) {
      const whole = onlyTestIn(call);
      const [slow = 0, fast = 0] = [call.seconds, step.seconds];
      if (!whole || isNarrow(whole) || slow < SLOW_SECONDS || slow < TIMES_FASTER * fast) continue;
      const facts = {
        whole: exampleOf(whole, session.cwd),
        narrow: exampleOf(template(stage), session.cwd),
        slow: String(slow),
        fast: String(Math.max(1, fast)),
      };
      return {
        lesson: 'tests',
        facts,
        needs: slow >= VERY_SLOW_SECONDS && call.outcome.kind === 'succeeded' ? 1 : 2,
        fix: facts.narrow,
      };
    }
    return undefined;
  },

  write: ({ whole, narrow }, all) => ({
    category: 'optimization',
    domain: programIn(narrow.replace(/^(?:\w+=\S* )+/, '')),
    content: `${code(whole)} takes about ${median(all.flatMap((each) => (each.whole === whole ? each.slow : [])))} s, and ${code(narrow)} about ${median(all.flatMap((each) => (each.narrow === narrow ? each.fast : [])))} s. Use the narrow run while you work.`,
    trigger: 'Running tests after a small change',
    steps: [`Run ${code(narrow)}`, `Run ${code(whole)} once, at the end`],
    negative_example: 'Running the whole suite after every edit',
    tags: ['tests'],
  }),
};
