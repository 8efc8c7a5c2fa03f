// A topic's history, for whoever asks: a person, or an agent.
import { basename } from 'node:path';
import { lookUp } from '../../notes/lookUp';
import { NO_CHANGE, renderNote } from '../../notes/markdown';
import { paragraphsOf } from '../../notes/noteFile';
import type { Period, Sourced, Topic } from '../../notes/topic';
import { termsOf } from '../../recall/terms';
import { listOf, oneLine } from '../../text/phrases';
import { Problem } from '../../text/problem';
import { listFiles } from '../../tips/files';
import { riskOf } from '../../tips/risk';
import { adviceOf, type Evidence } from '../../tips/tip';
import { changeStore, loadCatalog } from '../store/catalog';
import { NOTE_FILE } from '../store/localTips';
import type { Project } from '../project';
import { compact } from './compact';
import { notePath, ownTextOf, readNote, readOrReport, writeNote } from './noteFiles';
import { localNotes, sharedNotes } from './places';

export interface Note {
  topic: Topic;
  path: string;
  /** Without the markers, and with what people have added. */
  text: string;
  ownText: string[];
  /** In the order of the footnotes. */
  cited: Evidence[];
  /** A teammate shared it, and this machine has none of its sessions. */
  fromGit: boolean;
  faults: string[];
}

/** These topics, and one for each shared note that is on none of them. */
export function withSharedNotes(project: Project, topics: Topic[]): Topic[] {
  const known = new Set(topics.map(({ name }) => name));
  const shared = listFiles(sharedNotes(project), NOTE_FILE).flatMap((path): Topic[] => {
    const name = basename(path, '.md');
    const parts = known.has(name) ? undefined : readOrReport(path, []);
    if (!parts) return [];
    const title = oneLine(/^# (.+)/.exec(parts.generated)?.[1] ?? name, 80).toLowerCase();
    const terms = termsOf([parts.generated, ...ownTextOf(parts)].join('\n')).join(' ');
    return [{ name, title, terms, threads: [], tips: [], tipCount: 0, revisions: [], setAside: [] }];
  });
  return [...topics, ...shared];
}

export function noteOn(project: Project, topic: Topic): Note {
  const faults: string[] = [];
  const [localPath, sharedPath] = [
    notePath(localNotes(project), topic.name),
    notePath(sharedNotes(project), topic.name),
  ];
  const isShared = listFiles(sharedNotes(project), NOTE_FILE).includes(sharedPath);
  const [local, shared] = [readOrReport(localPath, faults), isShared ? readOrReport(sharedPath, faults) : undefined];
  // A shared tip comes with a clone, and the history behind it only in the shared note.
  const fromGit = Boolean(
    shared && !topic.threads.length && (!topic.tipCount || shared.generated.includes('(superseded)')),
  );
  const { text, cited } = fromGit ? { text: shared?.generated ?? '', cited: [] } : renderNote(topic);
  const mine = ownTextOf(local);
  const ownText = [
    ...mine,
    ...paragraphsOf(...ownTextOf(shared)).filter((each) => !mine.some((own) => own.includes(each))),
  ];
  const path = fromGit ? sharedPath : localPath;
  return { topic, path, text: [text.trimEnd(), ...ownText].join('\n\n'), ownText, cited, fromGit, faults };
}

const MAX_SUGGESTED = 12;

export function noneRecorded(question: string, topics: Topic[]): string {
  const titles = topics.slice(0, MAX_SUGGESTED).map(({ title }) => `"${title}"`);
  const known = titles.length
    ? ` There are notes on ${listOf(topics.length > titles.length ? [...titles, 'more'] : titles)}.`
    : '';
  return `${NO_CHANGE} No note is about "${oneLine(question, 80)}".${known}`;
}

/** Copies a note, with what this user added, to where git tracks it. Gives its path. */
export async function shareNote(project: Project, topic: Topic): Promise<string> {
  const { fromGit, faults, path } = noteOn(project, topic);
  if (faults[0]) throw new Problem(faults[0]);
  if (fromGit) return path;
  // What was set aside may be a stranger's text, and sharing would put it where agents read.
  const { text } = renderNote({ ...topic, setAside: [] });
  await changeStore(project, () =>
    writeNote(sharedNotes(project), topic.name, text, paragraphsOf(...ownTextOf(readNote(path)))),
  );
  return notePath(sharedNotes(project), topic.name);
}

const WITHHELD = 'This waits for the user to review it.';

/**
 * An agent gets the history that it asks for, with each past position marked as such. It gets no excerpt of a
 * transcript, no model's words, no text from git, and nothing that waits for review or was dismissed.
 */
export async function historyForAgent(project: Project, question: string): Promise<string> {
  const { topics } = await compact(project);
  const [topic] = lookUp(topics, question);
  if (!topic) return noneRecorded(question, []);
  const { tips, ledger } = await loadCatalog(project);
  const statuses = new Map(tips.map(({ summary }) => [summary.fingerprint, summary.status]));
  const isRisky = (text: string): boolean => riskOf(adviceOf({ content: text })) !== undefined;
  const bare = ({ text, sources }: Sourced): Sourced => ({
    text,
    sources: sources.map((each) => ({ ...each, excerpt: '' })),
  });
  const vetted = (period: Period): Period => {
    const { fingerprint = '', unreviewed, cause, gist = period.text } = period;
    const status = statuses.get(fingerprint);
    const barred = status === 'held' || ledger.lessons.get(fingerprint)?.dismissed;
    const waits = status !== 'active' && (unreviewed || isRisky(gist));
    const why = cause && (cause.gist ?? cause.text);
    return {
      ...period,
      ...bare({ ...period, text: barred || waits ? WITHHELD : gist }),
      summary: undefined,
      cause: cause && why ? bare({ ...cause, text: isRisky(why) ? WITHHELD : why }) : undefined,
    };
  };
  const threads = topic.threads.map((thread) => ({ ...thread, periods: thread.periods.map(vetted) }));
  return renderNote({ ...topic, threads, tips: topic.tips.map(bare), revisions: [], setAside: [] }).text;
}
