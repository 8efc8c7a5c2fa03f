// Which topic a person means: by its name, by a word from it, or by a whole question.
import { specificity, termsOf } from '../recall/terms';
import { changesIn, type Topic } from './topic';

/** These words ask for a history, and name no topic. */
const ASKING =
  'change changed view views history think thinking thought time evolve evolved believe belief opinion project way';
/** A word in the title, in a position that was held, and in one of the tips. */
const WEIGHTS = [3, 2, 1];
/** Where less of the question than this is found, the note is about something else. */
const MIN_COVERED = 0.5;

/** Best first. */
export function lookUp(topics: Topic[], question: string): Topic[] {
  const wanted = question.trim().toLowerCase();
  const exact = topics.filter(({ name, title }) => name === wanted || title === wanted);
  if (exact.length) return exact;
  const asking = new Set(termsOf(ASKING));
  const terms = [...new Set(termsOf(question))].filter((term) => !asking.has(term));
  const total = terms.reduce((sum, term) => sum + specificity(term), 0);
  return topics
    .map((topic) => {
      const held = topic.threads.flatMap(({ subject, periods }) => [subject, ...periods.map(({ text }) => text)]);
      const fields = [termsOf(topic.title), termsOf(held.join('\n')), topic.terms.split(' ')];
      const weights = terms.map((term) => WEIGHTS[fields.findIndex((field) => field.includes(term))] ?? 0);
      const sum = (of: (weight: number) => number): number =>
        terms.reduce((all, term, i) => all + of(weights[i] ?? 0) * specificity(term), 0);
      return { topic, covered: sum(Math.sign) / total, score: sum((weight) => weight) };
    })
    .filter(({ covered }) => covered > MIN_COVERED)
    .sort((a, b) => b.score - a.score || changesIn(b.topic) - changesIn(a.topic))
    .map(({ topic }) => topic);
}
