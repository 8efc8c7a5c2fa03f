import { spanOf } from '../../core/notes/markdown';
import { changesIn, type Topic } from '../../core/notes/topic';
import type { Project } from '../../core/project/project';
import { searchTips } from '../../core/project/recall/recall';
import { noteOn, shareNote, withSharedNotes } from '../../core/project/topics/answers';
import { compact } from '../../core/project/topics/compact';
import { describeCompaction, describeTopic, latestChangeFirst } from '../../core/project/topics/describe';
import { describeHead, headsFor } from '../../core/project/topics/heads';
import { loadTopics } from '../../core/project/topics/stored';
import { capitalise, oneLine } from '../../core/text/phrases';
import { Problem } from '../../core/text/problem';
import { isPosition } from '../../core/tips/position';
import type { Evidence } from '../../core/tips/tip';
import { topicPage } from '../topics/topicPage';
import { modelsOf } from './editorAccess';
import type { Job, Progress } from './protocol';
import { shownCatalog } from './views';

export interface Row {
  label: string;
  description: string;
}

export interface TopicRow extends Row {
  name: string;
  changes: number;
  /** Each thread's, newest first. */
  periods: (Row & { isCurrent: boolean; cause?: string })[];
}

const topicsIn = (project: Project): Topic[] => latestChangeFirst(withSharedNotes(project, loadTopics(project).topics));

function topicNamed(project: Project, name: string): Topic {
  const topic = topicsIn(project).find((each) => each.name === name);
  if (!topic) throw new Problem(`There is no longer a note on ${name}.`);
  return topic;
}

function rowOf(topic: Topic): TopicRow {
  const periods = topic.threads.flatMap((thread) =>
    thread.periods.toReversed().map((period, i) => ({
      label: oneLine((period.gist ?? period.text).replaceAll('`', ''), 120),
      description: spanOf(period, i === 0),
      isCurrent: i === 0,
      cause: period.cause?.text,
    })),
  );
  const { name, title } = topic;
  return { name, label: capitalise(title), description: describeTopic(topic), changes: changesIn(topic), periods };
}

export const topicMethods = {
  /** As the last pass left them. */
  topicRows: (project: Project): TopicRow[] => topicsIn(project).map(rowOf),

  async topicsFor(project: Project, text: string): Promise<(Row & { name: string })[]> {
    const catalog = await shownCatalog(project);
    // A keystroke pays for a second ranking only where there is a position to find.
    const hasPositions = catalog.tips.some(({ summary }) => isPosition(summary));
    const { results } = hasPositions ? await searchTips(project, catalog, { task: text }) : { results: [] };
    const found = results.map(({ found: { summary } }) => summary);
    return headsFor(project, text, found).map((head) => ({
      name: head.name,
      label: capitalise(head.title),
      description: describeHead(head),
    }));
  },

  topicPage(project: Project, name: string): { title: string; html: string; cited: Evidence[]; faults: string[] } {
    const note = noteOn(project, topicNamed(project, name));
    return {
      title: capitalise(note.topic.title),
      html: topicPage(note),
      cited: note.cited,
      faults: note.faults,
    };
  },

  notePath: (project: Project, name: string): string => noteOn(project, topicNamed(project, name)).path,

  shareNote: (project: Project, name: string): Promise<string> => shareNote(project, topicNamed(project, name)),

  /** Opening the view is no leave to spend tokens. */
  async compact(
    this: Job<Progress>,
    project: Project,
    withModel: boolean,
  ): Promise<{ summary: string; faults: string[] }> {
    const report = await compact(project, {
      ...(withModel && { models: modelsOf(project), model: {} }),
      signal: this.signal,
      onProgress: (done, total, name) => this.emit({ done, total, name }),
    });
    return { summary: describeCompaction(report), faults: report.faults };
  },
};
