// The topics as the last pass left them.
import type { Sourced, Topic } from '../../notes/topic';
import { readState, writeState } from '../../system/files';
import type { Project } from '../project';
import { topicState } from './places';

export interface Stored {
  topics: Topic[];
  /** By a topic's name: the hash of the text that its file was given. */
  written: Record<string, string>;
  /** By the hash of a thread: a model's sentences for each period. A model is asked once, so the bytes stay the same. */
  summaries: Record<string, Sourced[][]>;
}

const TOPICS_VERSION = 1;

export function loadTopics(project: Project): Stored {
  return (
    readState<Stored>(topicState(project, 'topics.json'), TOPICS_VERSION) ?? { topics: [], written: {}, summaries: {} }
  );
}

export function saveTopics(project: Project, stored: Stored): void {
  writeState(topicState(project, 'topics.json'), TOPICS_VERSION, stored);
}
