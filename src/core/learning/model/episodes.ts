// The parts of a session that are worth a model's attention, wherever in it they are.
import { clip } from '../../text/clean';
import { signatureOf } from '../../text/errors';
import { oneLine } from '../../text/phrases';
import { describeCall, isCall, type Call, type Session, type Step } from '../../transcripts/session';
import { recoveryOf } from '../analysis/outcome';
import { changesFiles, workIn } from '../commands';
import { portable } from '../examples';
import { causeOfFailure, isNotable } from '../failures';
import { errorOf, momentAt, succeeded } from '../moment';
import { outlineOf } from '../outline';

interface Episode {
  worth: number;
  steps: Step[];
}

export interface Excerpt {
  /** One text for each request. */
  parts: string[];
  /** How many episodes found no room. */
  omitted: number;
}

const CORRECTION = /\b(?:no|not|don't|never|always|stop|wrong|instead|should(?:n't)?|must|remember|again|why did)\b/i;
/** The steps on the way from a failure to its recovery that are shown. */
const ON_THE_WAY = 5;
const MAX_PARTS = 3;

function failureEpisode(session: Session, step: Call, position: number): Episode {
  const moment = momentAt(step, session.steps, position, session);
  const recovery = recoveryOf(moment);
  const between = moment.after.filter(
    (next) =>
      next.index < (recovery?.index ?? step.index + ON_THE_WAY) &&
      (!isCall(next) || changesFiles(next) || workIn(next).length > 0),
  );
  const cause = moment.before.filter(isCall).findLast((call) => changesFiles(call) || workIn(call).length > 0);
  const worth =
    (step.outcome.kind === 'rejected' || causeOfFailure(step) === 'other' ? 6 : 2) + Number(recovery !== undefined);
  return { worth, steps: [cause ?? [], step, between.slice(0, ON_THE_WAY), recovery ?? []].flat() };
}

/** What a person said part-way, with what provoked it and what came of it. */
function promptEpisode({ steps }: Session, text: string, position: number): Episode {
  const before = steps.slice(Math.max(0, position - 2), position);
  const interrupted = before.some((step) => isCall(step) && ['rejected', 'cancelled'].includes(step.outcome.kind));
  const worth = interrupted || CORRECTION.test(text) ? 6 : 1;
  return {
    worth,
    steps: worth > 1 ? [...before, ...steps.slice(position, position + 3)] : steps.slice(position, position + 1),
  };
}

function episodesOf(session: Session, after: number): Episode[] {
  const seen = new Set<string>();
  const isNew = (key: string): boolean => !seen.has(key) && Boolean(seen.add(key));
  return session.steps.flatMap((step, position): Episode[] => {
    if (step.index <= after) return [];
    if (!isCall(step)) {
      if (step.type === 'prompt')
        return position ? [promptEpisode(session, step.text, position)] : [{ worth: 9, steps: [step] }];
      const spoken =
        step.type === 'prose' || step.type === 'heading' || session.format === 'text' || !session.recordsResults;
      return spoken
        ? [{ worth: /fail|error|fix|lesson|cause|always|never/i.test(step.text) ? 5 : 1, steps: [step] }]
        : [];
    }
    if (isNotable(step))
      return isNew(`${workIn(step)[0]?.name} ${signatureOf(errorOf(step))}`)
        ? [failureEpisode(session, step, position)]
        : [];
    // What worked: the first use of each command, which shows how the project is built, tested and shipped.
    const [stage] = step.outcome.kind === 'unknown' || succeeded(step) ? workIn(step) : [];
    return stage && isNew(stage.name) ? [{ worth: outlineOf(step).runsCheck ? 4 : 3, steps: [step] }] : [];
  });
}

function stepText(step: Step, root: string | undefined): string {
  const short = (text: string, limit: number): string => oneLine(portable(clip(text, limit), root));
  if (!isCall(step)) {
    const speaker =
      step.type === 'prompt' ? 'USER' : step.type === 'prose' || step.type === 'heading' ? 'NOTE' : 'AGENT';
    return `[${step.index}] ${speaker}: ${short(step.text, speaker === 'AGENT' ? 300 : speaker === 'NOTE' ? 2400 : 800)}`;
  }
  const took = (step.seconds ?? 0) >= 10 ? ` in ${step.seconds} s` : '';
  const output = succeeded(step) || !step.output ? '' : `\n    OUTPUT: ${short(step.output, 500)}`;
  return `[${step.index}] CALL (${step.outcome.kind}${took}): ${short(describeCall(step), 400)}${output}`;
}

/** Fills up to `parts` requests with the worthiest episodes after step `after`, each request in the order of events. */
export function excerptOf(session: Session, room: number, { after = 0, parts = MAX_PARTS } = {}): Excerpt {
  const bins = Array.from({ length: parts }, () => ({ lines: new Map<number, string>(), size: 0 }));
  let omitted = 0;
  const episodes = episodesOf(session, after).sort((a, b) => b.worth - a.worth);
  for (const { worth, steps } of episodes) {
    const lines = steps.map((step) => [step.index, stepText(step, session.cwd)] as const);
    const cost = (known: Map<number, string>): number =>
      lines.reduce((sum, [index, line]) => sum + (known.has(index) ? 0 : line.length + 1), 0);
    // Routine steps fill what room is left. They are not worth a request of their own.
    const bin = bins.find(
      ({ lines: known, size }, i) => (size > 0 || i === 0 || worth > 4) && size + cost(known) <= room,
    );
    if (!bin) {
      omitted += Number(worth > 4);
      continue;
    }
    bin.size += cost(bin.lines);
    for (const [index, line] of lines) bin.lines.set(index, line);
  }
  // A question with nothing done about it teaches nothing.
  const telling =
    episodes.some(({ steps }) => steps.some((step) => step.type !== 'prompt')) ||
    (episodes.length > 0 && session.format === 'text');
  const texts = bins
    .filter(({ size }) => size && telling)
    .map(({ lines }) =>
      [...lines]
        .sort(([a], [b]) => a - b)
        .map(([, line]) => line)
        .join('\n'),
    );
  return { parts: texts, omitted };
}
