// The compaction pass: read the new prose, settle which tips still hold, and write the notes that have changed.
import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import { topicOfTip, topicsOf } from '../../notes/grouping';
import { renderNote } from '../../notes/markdown';
import { changesIn, type Topic } from '../../notes/topic';
import { ensurePrivateFolder } from '../../system/files';
import { withLock } from '../../system/lock';
import { hashOf } from '../../text/hash';
import { describeError, isExpected } from '../../text/problem';
import { readArchive } from '../store/archive';
import { changeStore, loadCatalog } from '../store/catalog';
import { loadHistory } from '../sessions/history';
import type { LearnOptions } from '../learning/learn';
import { copyLocal, ensureLocalFolder } from '../store/localTips';
import { outdatedCheck } from '../store/outdated';
import type { Project } from '../project';
import { findChanges, type Findings } from './findings';
import { saveHeads, type Head } from './heads';
import { clearNote, notePath, writeNote } from './noteFiles';
import { localNotes, topicState } from './places';
import { loadProse, readProse } from './prose';
import { settle, type Superseded } from './settle';
import { loadTopics, saveTopics, type Stored } from './stored';
import { applyWording, unworded } from './wording';

export type CompactOptions = Pick<LearnOptions, 'models' | 'model' | 'signal' | 'onProgress'>;

export interface Compaction {
  topics: Topic[];
  /** How many transcripts had prose that was new. */
  read: number;
  /** The names of the notes that were written. */
  written: string[];
  superseded: Superseded[];
  faults: string[];
}

function inTurn<T>(project: Project, work: () => Promise<T>): Promise<T> {
  const lock = topicState(project, 'lock');
  ensurePrivateFolder(dirname(lock));
  return withLock(lock, work);
}

export async function compact(project: Project, options: CompactOptions = {}): Promise<Compaction> {
  const plain = await inTurn(project, async () => {
    const [history, prose] = [loadHistory(project), loadProse(project)];
    const read = await readProse(project, history, prose, options);
    const found = await findChanges(project, history, prose);
    const superseded = await settle(project, found.findings);
    const topics = await groupAll(project, found);
    const { summaries } = await applyWording(project, topics, loadTopics(project).summaries, {});
    return { topics, read, superseded, ...(await writeNotes(project, topics, summaries)) };
  });
  const worded = await reword(project, options);
  return {
    ...plain,
    topics: worded?.topics ?? plain.topics,
    written: [...new Set([...plain.written, ...(worded?.written ?? [])])],
    faults: [...new Set([...plain.faults, ...(worded?.faults ?? [])])],
  };
}

/** A model can take minutes, so it is asked with no lock held, and its words go on the topics as they are by then. */
export async function reword(
  project: Project,
  options: CompactOptions,
): Promise<Pick<Compaction, 'topics' | 'written' | 'faults'> | undefined> {
  const stored = options.model && options.models?.chat && loadTopics(project);
  if (!stored || !unworded(stored).length) return undefined;
  const asked = await applyWording(project, stored.topics, stored.summaries, options);
  return inTurn(project, async () => {
    const { topics, summaries: known } = loadTopics(project);
    const { summaries } = await applyWording(project, topics, { ...asked.summaries, ...known }, {});
    const { written, faults } = await writeNotes(project, topics, summaries);
    return { topics, written, faults: asked.fault ? [...faults, asked.fault] : faults };
  });
}

/** The part of a pass that needs no transcript, and writes no note. */
export function settleNow(project: Project): Promise<Superseded[]> {
  return inTurn(project, async () => {
    const { findings } = await findChanges(project, loadHistory(project), loadProse(project));
    return settle(project, findings);
  });
}

async function groupAll(project: Project, found: Findings): Promise<Topic[]> {
  const lost = outdatedCheck(project);
  const tips = (await loadCatalog(project)).tips
    .filter(({ summary, files }) =>
      summary.status === 'active' ? !lost(summary.cites) : files[0].summary.status === 'superseded',
    )
    .map(({ tip, summary }) => ({ tip, topic: topicOfTip(tip, summary.subtask ?? tip.domain), terms: summary.terms }));
  const merged = (await readArchive(project)).map(({ tip }) => tip).filter(({ status }) => status === 'superseded');
  return topicsOf({ ...found, tips, merged });
}

async function writeNotes(
  project: Project,
  topics: Topic[],
  summaries: Stored['summaries'],
): Promise<Pick<Compaction, 'written' | 'faults'>> {
  const [before, folder] = [loadTopics(project), localNotes(project)];
  const notes = topics.map((topic) => {
    const { text } = renderNote(topic);
    return { name: topic.name, text, hash: hashOf(text) };
  });
  const after: Stored = { topics, summaries, written: Object.fromEntries(notes.map(({ name, hash }) => [name, hash])) };
  const due = notes.filter(({ name, hash }) => before.written[name] !== hash || !existsSync(notePath(folder, name)));
  const gone = Object.keys(before.written).filter((name) => !Object.hasOwn(after.written, name));
  const [written, faults]: [string[], string[]] = [[], []];
  const attempt = (name: string, write: () => void): void => {
    try {
      write();
      written.push(name);
    } catch (error) {
      if (!isExpected(error)) throw error;
      faults.push(describeError(error));
      after.written[name] = '';
    }
  };
  if (due.length || gone.length) {
    await changeStore(project, () => {
      ensureLocalFolder(project);
      for (const { name, text } of due) attempt(name, () => writeNote(folder, name, text));
      for (const name of gone) attempt(name, () => clearNote(folder, name));
    });
  }
  // What a person has added since the last pass must outlive `git clean` too.
  else copyLocal(project);
  if (JSON.stringify(after) !== JSON.stringify(before)) {
    saveHeads(project, topics.map(headOf));
    saveTopics(project, after);
  }
  return { written, faults };
}

function headOf(topic: Topic): Head {
  const { name, title, threads, tipCount } = topic;
  return {
    ...{ name, title, changes: changesIn(topic), entries: tipCount + threads.length },
    positions: threads.flatMap(({ periods }) => periods.at(-1)?.fingerprint ?? []),
  };
}
