// Lessons that a write-up states. The words stay the author's.
import { capitalise, oneLine, sentences } from '../../text/phrases';
import { contentKey } from '../../tips/tip';
import { isCall, type Message, type Step } from '../../transcripts/session';
import { portable } from '../examples';
import type { Moment } from '../moment';
import type { Rule } from '../rule';

const MAX_SENTENCE = 300;
const BULLET = /^\s*(?:[-*+]|\d+[.)]) +/;

/** List items and paragraphs, unwrapped. A quotation is someone else's text, and a table is not prose. */
function passages(text: string): string[] {
  return text
    .split(/\n\s*\n|\n(?=\s*(?:[-*+>|]|\d+[.)]) )/)
    .filter((passage) => !/^\s*[>|]/.test(passage))
    .map((passage) => oneLine(passage.replace(BULLET, '').replaceAll('**', '')));
}

/** The steps since the last heading, and that heading. */
function section({ before }: Moment<Message>): { heading: string; steps: Step[] } {
  const start = before.findLastIndex((step) => step.type === 'heading' || step.type === 'prompt');
  const opening = before[start];
  return { heading: opening?.type === 'heading' ? opening.text : '', steps: before.slice(start + 1) };
}

/** The program of the first command that the text shows. */
function domainIn(text: string): string | undefined {
  return /`([a-z][\w-]*) [^`]+`/.exec(text)?.[1];
}

const MARKER =
  /^(?:(?:key )?lessons?(?: learn(?:ed|t))?|(?:key )?takeaways?|tip|gotcha|note to self|rule of thumb|TIL|remember|next time|in (?:the )?future|going forward|from now on) ?[:,—–-] */i;
const LESSONS_HEADING = /\b(?:lessons?|takeaways?|gotchas|learnings|what (?:we|I) learn)/i;
const RULE = /^(?:(?:when|if|after|before)\b[^,]{3,120}, )?(?:always|never|remember to|make sure to) .*`/i;

export const statedLesson: Rule<{ lesson: string }, Message> = {
  name: 'stated-lesson',

  spot(moment) {
    const listed = LESSONS_HEADING.test(section(moment).heading);
    return passages(moment.step.text).flatMap((passage) => {
      const parts = sentences(passage);
      const marked = parts.findIndex((sentence) => MARKER.test(sentence));
      const found =
        marked >= 0 || listed
          ? [parts.slice(Math.max(0, marked)).slice(0, 2).join(' ')]
          : parts.filter((sentence) => RULE.test(sentence));
      return found
        .map((text) => capitalise(oneLine(portable(text.replace(MARKER, ''), moment.session.cwd), 2 * MAX_SENTENCE)))
        .filter((lesson) => lesson.length >= 20 && !/[:?]$/.test(lesson))
        .map((lesson) => ({ lesson: contentKey(lesson), facts: { lesson }, needs: 1 }));
    });
  },

  write({ lesson }) {
    const [, condition, action] = /^((?:When|If|After|Before)\b[^,]{3,120}), (?:always )?(.+?)\.?$/.exec(lesson) ?? [];
    const domain = domainIn(lesson);
    return {
      category: /\b(?:faster|quicker|cheaper|slower|saves? \w+)\b/i.test(lesson) ? 'optimization' : 'strategy',
      domain,
      content: lesson,
      trigger: condition ?? /\b(?:when|after|before) [^,.]{3,100}/i.exec(lesson)?.map(capitalise)[0],
      steps: action ? [capitalise(action)] : [],
      tags: domain ? [domain] : [],
    };
  },
};

const FAILURE =
  /\b(?:fail(?:ed|s|ing|ure)|error(?:ed)?|crash(?:ed|es)|broke|hung|timed out|refused|rejected|would not|wouldn't|could not|couldn't|threw)\b|^(?:problem|issue|symptom):/i;
const CAUSE =
  /^(?:the )?(?:root )?(?:cause|reason)(?: was| is|:) +(?:that )?(.+?)\.?$|^(?:it )?turned out (?:that )?(.+?)\.?$/i;
const FIXES = [
  /^(?:the )?(?:fix|solution|workaround|resolution)(?: was| is|:) +(?:to )?(.+?)\.?$/i,
  /\b(?:fixed|solved|resolved)(?: it| this| that)? by (.+?)\.?$/i,
  /^(.+?) (?:fixed|solved|resolved|cured) (?:it|this|that|the \w+)\.?$/i,
];
const FRUITLESS =
  /\b(?:did not|didn't|does not|doesn't|not|never) (?:help|work|fix|solve|resolve)|no (?:effect|difference|luck)|\b(?:nothing|neither|none)\b/i;

/** Verbs whose -ing form isn't just the verb and "ing". */
const STEMS: Record<string, string> = {
  runn: 'run',
  sett: 'set',
  pinn: 'pin',
  dropp: 'drop',
  stopp: 'stop',
  putt: 'put',
  wrapp: 'wrap',
  swapp: 'swap',
  rerunn: 'rerun',
  resett: 'reset',
  unsett: 'unset',
};
const ENDS_IN_E =
  /^(?:us|remov|chang|mov|delet|updat|upgrad|downgrad|increas|decreas|rais|enabl|disabl|replac|creat|renam|reduc|configur|(?:re)?generat|(?:re)?writ|mak|quot|escap|includ|exclud|clos|merg|rebas|defin|forc|cach|recreat|restor|declar|purg|prun)$/;

function imperative(phrase: string): string {
  const [, word = '', rest = ''] = /^([A-Za-z]+)ing\b([^]*)/.exec(phrase) ?? [];
  const stem = word.toLowerCase();
  return capitalise(stem.length < 2 ? phrase : (STEMS[stem] ?? (ENDS_IN_E.test(stem) ? `${stem}e` : stem)) + rest);
}

export const statedFix: Rule<{ failure: string; cause?: string; fix: string }, Message> = {
  name: 'stated-fix',

  spot(moment) {
    const inStep = (step: Step): string[] => (isCall(step) ? [] : passages(step.text).flatMap(sentences));
    const tidy = (text: string): string => oneLine(portable(text, moment.session.cwd), MAX_SENTENCE);
    let told = section(moment).steps.flatMap(inStep);
    return inStep(moment.step).flatMap((sentence) => {
      const fix = FRUITLESS.test(sentence)
        ? undefined
        : FIXES.map((pattern) => pattern.exec(sentence)?.[1]).find(Boolean);
      if (!fix) told.push(sentence);
      const failures = told.filter((each) => FAILURE.test(each) && !CAUSE.test(each) && !FRUITLESS.test(each));
      const failure = failures.findLast((each) => /["`]/.test(each)) ?? failures.at(-1);
      // "That fixed it" names no fix, and a fix with nothing quoted on either side is too vague to act on.
      if (!fix || !failure || !fix.includes(' ') || !/["`]/.test(failure + fix)) return [];
      const cause = told.map((each) => CAUSE.exec(each)?.slice(1).find(Boolean)).findLast(Boolean);
      told = [];
      const facts = {
        failure: tidy(failure.replace(/^(?:problem|issue|symptom): */i, '')),
        cause: cause && tidy(cause),
        fix: tidy(imperative(fix)),
      };
      return [
        {
          lesson: contentKey(`${/"[^"]+"/.exec(failure)?.[0] ?? facts.failure} ${/`[^`]+`/.exec(fix)?.[0] ?? fix}`),
          facts,
          needs: 1,
        },
      ];
    });
  },

  write({ failure, cause, fix }) {
    const [, command, error] = /(`[^`]+`) (?:failed|fails|crashed|errored) with ("[^"]+"|`[^`]+`)/.exec(failure) ?? [];
    const symptom = command ? `${command} fails with ${error}` : capitalise(failure).replace(/\.$/, '');
    const domain = domainIn(failure) ?? domainIn(fix);
    return {
      category: 'recovery',
      domain,
      content: `${command ? `When ${symptom}, ${fix.charAt(0).toLowerCase()}${fix.slice(1)}` : `${symptom}. ${fix}`}.${cause ? ` The cause was ${cause}.` : ''}`,
      trigger: symptom,
      steps: [fix],
      tags: domain ? [domain] : [],
    };
  },
};
