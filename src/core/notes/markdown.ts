import { capitalise, code, count, oneLine } from '../text/phrases';
import type { Evidence } from '../tips/tip';
import { changesIn, dayOf, type Period, type Sourced, type Thread, type Topic } from './topic';

export const NO_CHANGE = 'No change is recorded.';

/** A subagent's session, with its parent's id in front, is shorter. */
const MAX_NAME = 100;

export function spanOf({ from, to }: Period, isCurrent: boolean): string {
  const [first, last] = [dayOf(from), dayOf(to)];
  if (isCurrent) return `${from ? `Since ${first}` : 'Now'}${first === last ? '' : `, last seen ${last}`}`;
  return first === last ? capitalise(first) : `${first} to ${last}`;
}

export function placeOf({ id, session, step, date }: Evidence): string {
  // Evidence can come with a clone, so a name may be any text.
  const named = (name: string): string => code(oneLine(name, MAX_NAME).replaceAll('<!--', '<! --'));
  const day = inert(dayOf(date));
  return session ? `${day}, session ${named(session)}, step ${step}` : `${day}, tip ${named(id)}`;
}

export function describeChanges(changes: number): string {
  return changes ? `${count(changes, 'change')} ${changes > 1 ? 'are' : 'is'} recorded.` : NO_CHANGE;
}

/** Outside a code span, transcript text must not become a link, an image, a tag or one of our markers. */
function inert(text: string): string {
  return oneLine(text)
    .replaceAll('<!--', '<! --')
    .split(/((?<!`)`[^`]+`(?!`))/)
    .map((part, i) => (i % 2 ? part : part.replace(/[\\[\]<]|(?<!`)`(?!`)/g, '\\$&')))
    .join('');
}

/** Also gives the evidence, in the order of its footnotes. A sentence with no source is left out here. */
export function renderNote(topic: Topic): { text: string; cited: Evidence[] } {
  const cited = new Map<string, { evidence: Evidence; number: number }>();
  const mark = (evidence: Evidence): string => {
    if (!cited.has(evidence.id)) cited.set(evidence.id, { evidence, number: cited.size + 1 });
    return `[^${cited.get(evidence.id)?.number}]`;
  };
  const say = (sentences: Sourced[]): string[] =>
    sentences
      .filter(({ sources }) => sources.length)
      .map(({ text, sources }) => inert(text) + sources.map(mark).join(''));

  const threadLines = ({ subject, periods }: Thread): string[] => [
    `## ${inert(subject)}`,
    '',
    ...periods.flatMap((period, i) => {
      const isCurrent = i === periods.length - 1;
      const said = say(period.summary?.length ? period.summary : [period]);
      if (!said.length) return [];
      return [
        `${i + 1}. **${spanOf(period, isCurrent)}** (${isCurrent ? 'current' : 'superseded'}): ${said.join(' ')}`,
        ...say(period.cause ? [period.cause] : []).map((cause) => `   - Why it changed: ${cause}`),
      ];
    }),
    '',
  ];
  const list = (title: string, items: Sourced[], more = 0): string[] => {
    const dated = items.map((item) => {
      const [first, last] = [item.sources[0], item.sources.at(-1)].map((each) => dayOf(each?.date ?? ''));
      return { ...item, text: `${first === last ? first : `${first} to ${last}`}: ${item.text}` };
    });
    const lines = say(dated).map((line) => `- ${line}`);
    return lines.length
      ? [`## ${title}${more ? ` (${lines.length} of ${lines.length + more})` : ''}`, '', ...lines, '']
      : [];
  };

  const body = [
    `# ${inert(capitalise(topic.title))}`,
    '',
    describeChanges(changesIn(topic)),
    '',
    ...topic.threads.flatMap(threadLines),
    ...list('Tips in use', topic.tips, topic.tipCount - topic.tips.length),
    ...list('Earlier wordings, merged into those', topic.revisions),
    ...list('Set aside, and never given to an agent', topic.setAside),
  ];
  const footnotes = [...cited.values()].map(
    ({ evidence, number }) =>
      `[^${number}]: ${placeOf(evidence)}${evidence.excerpt && `: ${code(oneLine(evidence.excerpt, 140).replaceAll('<!--', '<! --'))}`}`,
  );
  return {
    text: `${[...body, ...footnotes].join('\n').trimEnd()}\n`,
    cited: [...cited.values()].map(({ evidence }) => evidence),
  };
}
