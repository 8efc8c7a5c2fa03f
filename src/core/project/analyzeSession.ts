import { analyze, type Analysis } from '../learning/analysis/analyze';
import { causeOf, Problem } from '../text/problem';
import { readSession } from '../transcripts/read';
import type { Session } from '../transcripts/session';
import type { Input } from '../transcripts/source';
import { stepsOn } from './digest';
import { sectionLines } from './section';

export function nameOfInput(input: Input): string {
  return typeof input === 'string' ? input : input.name;
}

/** The whole session, or one Markdown section of it. An error names the file. */
export async function openSession(input: Input, section?: string): Promise<Session> {
  try {
    const session = await readSession(input);
    if (section === undefined) return session;
    return { ...session, steps: stepsOn(session.steps, await sectionLines(input, section)) };
  } catch (error) {
    throw new Problem(`${nameOfInput(input)}: ${causeOf(error)}`, { cause: error });
  }
}

export async function analyzeSession(input: Input, section?: string): Promise<Analysis> {
  return analyze(await openSession(input, section));
}
