// A model's tip is believed only as far as the steps that it cites bear it out.
import { hashOf } from '../../text/hash';
import { oneLine, printable } from '../../text/phrases';
import { contentKey } from '../../tips/tip';
import { describeCall, isCall, type Session, type Step } from '../../transcripts/session';
import { redacted, type Candidate } from '../distil';
import { portable } from '../examples';
import { evidenceFor } from '../observe';
import type { Proposals } from './questions';

type Proposal = Proposals['tips'][number];

const LIMITS = { sentence: 400, label: 60 };
/** This many words in a row are a quotation, and no coincidence. */
const QUOTED_WORDS = 6;

export function codeSpans(text: string): string[] {
  return [...text.matchAll(/`([^`]+)`/g)].map(([, span]) => span ?? '');
}

/** What a text tells its reader to run: its code spans, and what looks like a command without backticks. */
function commandsIn(text: string): string[] {
  const bare = text.replace(/`[^`]*`/g, '§');
  const unquoted = [
    ...bare.matchAll(
      /\b(?:[Rr]un|[Ee]xecute|[Cc]all|[Tt]ype):? +(?!(?:the|it|a|an|all|this|that|them|only|tests?|in|from|with|again|each|your|one)\b)([a-z./][^\s,;§]*(?: (?!(?:and|before|after|first|instead|to|then|again|when|in|from|if)\b)[^\s,;§]+)*)|(?:^| )(--?[a-z][\w-]*|https?:\/\/\S+)/g,
    ),
  ];
  return [...codeSpans(text), ...unquoted.map(([, command, flag]) => (command ?? flag ?? '').replace(/\.$/, ''))];
}

const wordsOf = (text: string): string[] =>
  text
    .split(/[\s'"`]+/)
    .map((word) => word.replace(/[.,:;]$/, ''))
    .filter(Boolean);

/** Its words stand in the source in the same order. A placeholder stands for anything. */
function standsIn(command: string, source: string): boolean {
  const available = wordsOf(source);
  let position = 0;
  return wordsOf(command.replace(/<[a-z][\w -]*>|…|\.\.\./g, ' ')).every((word) => {
    position =
      available.findIndex((each, i) => i >= position && (each === word || (word.length > 3 && each.includes(word)))) +
      1;
    return position > 0;
  });
}

function quotes(text: string, source: string): boolean {
  const words = wordsOf(text.replace(/`[^`]*`|"[^"]*"/g, ' ').toLowerCase());
  const whole = wordsOf(source.toLowerCase()).join(' ');
  return words.some(
    (_, i) => i + QUOTED_WORDS <= words.length && whole.includes(words.slice(i, i + QUOTED_WORDS).join(' ')),
  );
}

/** Why the tip must wait for a person, if it must. */
function doubtAbout({ cites, content, steps, trigger }: Proposal, cited: Step[], session: Session): string | undefined {
  if (!cited.length || cited.length < new Set(cites).size) return 'the model cited a step that does not exist';
  const texts = (some: Step[]): string[] =>
    some.map((step) => portable(isCall(step) ? describeCall(step) : step.text, session.cwd));
  // An agent's words can echo a web page. What it did, and what a person wrote, are its own.
  const own = cited.filter(
    (step) => isCall(step) || !['reply', 'thought'].includes(step.type) || session.format === 'text',
  );
  const worked = texts(own.filter((step) => !isCall(step) || ['succeeded', 'unknown'].includes(step.outcome.kind)));
  const outputs = session.steps.filter(isCall).map(({ output }) => output);
  // A sentence may also name what failed, and quote a name from the error.
  const named = [content, trigger]
    .flatMap(commandsIn)
    .filter(
      (span) =>
        /\s/.test(span) &&
        !cited
          .filter(isCall)
          .some(({ output }) => /error|fail|not |denied|unknown/i.test(span) && output.includes(span)),
    );
  const unseen =
    steps.flatMap(commandsIn).find((command) => !worked.some((source) => standsIn(command, source))) ??
    named.find((command) => !texts(own).some((source) => standsIn(command, source)));
  if (unseen) return `the model recommends "${oneLine(unseen, 60)}", which the steps that it cites do not show working`;
  const borrowed = [content, ...steps].some(
    (text) => outputs.some((output) => quotes(text, output)) && !texts(own).some((source) => quotes(text, source)),
  );
  return borrowed ? "its advice comes from a tool's output" : undefined;
}

export function candidatesFrom({ tips }: Proposals, session: Session, undated: string): Candidate[] {
  const byIndex = new Map(session.steps.map((step) => [step.index, step]));
  const tidy = (text: string, limit = LIMITS.sentence): string =>
    oneLine(portable(printable(text), session.cwd), limit);
  return tips
    .filter(({ content }) => content.trim().length >= 10)
    .map((proposal) => {
      const cited = [...new Set(proposal.cites)].flatMap((index) => byIndex.get(index) ?? []);
      const advice = redacted({
        category: proposal.category,
        // Only a person makes a tip critical.
        priority: proposal.priority === 'critical' ? 'high' : proposal.priority,
        domain: tidy(proposal.domain, LIMITS.label).toLowerCase() || undefined,
        subtask: tidy(proposal.subtask, LIMITS.label).toLowerCase() || undefined,
        content: tidy(proposal.content),
        purpose: tidy(proposal.purpose),
        trigger: tidy(proposal.trigger),
        steps: proposal.steps.map((text) => tidy(text)).filter(Boolean),
        negative_example: tidy(proposal.negative_example),
        tags: proposal.tags.map((tag) => tidy(tag, LIMITS.label)).filter(Boolean),
      });
      // The failure is what a rule would cite for the same lesson.
      const central = cited.filter(
        (step) => step.type === 'prompt' || (isCall(step) && ['failed', 'rejected'].includes(step.outcome.kind)),
      );
      const evidence = (central.length ? central : cited)
        .slice(0, 3)
        .map((step) => evidenceFor(step, session, step.time ?? undated));
      return {
        fingerprint: hashOf('model', contentKey(advice.content)),
        advice,
        evidence,
        hold: doubtAbout(proposal, cited, session),
        freelyWorded: true,
      };
    });
}
