import { lookUp } from '../../core/notes/lookUp';
import { changesIn, type Topic } from '../../core/notes/topic';
import type { Project } from '../../core/project/project';
import { locateEvidence } from '../../core/project/sessions/sessions';
import { noneRecorded, noteOn, shareNote, withSharedNotes } from '../../core/project/topics/answers';
import { describeTopic, latestChangeFirst } from '../../core/project/topics/describe';
import { listOf } from '../../core/text/phrases';
import { describeError, isExpected, Problem } from '../../core/text/problem';
import type { Evidence } from '../../core/tips/tip';
import { compactNow } from '../compaction';
import { print, printJson, printLines, shortPath, warn } from '../output';
import { here } from '../store';

interface Flags {
  locate?: boolean;
  share?: boolean;
  json?: boolean;
  model?: boolean;
}

const MAX_OTHERS = 5;

export async function run(words: string[], flags: Flags): Promise<void> {
  const project = here();
  const question = words.join(' ').trim();
  if (!question && (flags.share || flags.locate)) throw new Problem('Name a topic. "tips history" lists them.');
  const { topics: own, faults } = await compactNow(project, flags);
  const topics = latestChangeFirst(withSharedNotes(project, own));
  const [topic, ...others] = question ? lookUp(topics, question) : [];
  const note = topic && noteOn(project, topic);
  warn(...[...new Set([...faults, ...(note?.faults ?? [])])].map((fault) => `Warning: ${fault}`));
  if (!question) return list(topics, flags);
  if (!note) {
    if (flags.share) throw new Problem(`No note is about "${question}", so nothing was shared.`);
    const text = noneRecorded(question, topics);
    return flags.json ? printJson({ name: null, changes: 0, threads: [], text }) : print(text);
  }

  const path = flags.share ? await shareNote(project, topic) : note.path;
  const places = flags.locate ? await placesOf(project, note.cited) : undefined;
  const { name, title, threads, tips, revisions, setAside } = topic;
  if (flags.json)
    printJson({
      name,
      title,
      path,
      changes: changesIn(topic),
      threads,
      tips,
      revisions,
      setAside,
      text: note.text,
      places,
    });
  else if (flags.share) print(`Commit ${shortPath(path)} to give this note to your team.`);
  else print(note.text, ...(places ? ['', ...places.map((place, i) => `[^${i + 1}] ${place}`)] : []));
  if (others.length) warn(`See also ${listOf(others.slice(0, MAX_OTHERS).map((other) => other.name))}.`);
}

function list(topics: Topic[], { json }: Flags): void {
  if (json) printJson(topics.map((topic) => ({ name: topic.name, title: topic.title, changes: changesIn(topic) })));
  else if (topics.length) printLines(topics.map((topic) => `${topic.name.padEnd(28)} ${describeTopic(topic)}`));
  else print('There are no topics yet. They come from tips and sessions: run "tips scan".');
}

async function placesOf(project: Project, cited: Evidence[]): Promise<string[]> {
  const places: string[] = [];
  for (const evidence of cited) {
    try {
      const found = evidence.session && (await locateEvidence(project, evidence));
      places.push(found ? `${shortPath(found.path)}:${found.line}` : `tips show ${evidence.id}`);
    } catch (error) {
      if (!isExpected(error)) throw error;
      places.push(describeError(error));
    }
  }
  return places;
}
