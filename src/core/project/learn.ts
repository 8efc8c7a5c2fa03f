import { basename } from 'node:path';
import { readLedger } from '../evidence/ledger';
import { outcomeOf, type SessionOutcome } from '../learning/analysis/outcome';
import { distil, type Candidate } from '../learning/distil';
import { poolGuesses } from '../learning/pool';
import { commonestFirst, compareText, uniqueBy } from '../text/collections';
import { hashOf } from '../text/hash';
import { causeOf, errorCode, isExpected, Problem } from '../text/problem';
import { redact } from '../text/redact';
import type { Tip } from '../tips/tip';
import { joinEvents } from '../transcripts/joinEvents';
import { nameOfInput, type Input } from '../transcripts/source';
import { countOnce, sessionTotal } from './copies';
import { digest, digestLines, progressPath, type LineRange } from './digest';
import { noteOutcomes } from './effect/noteOutcomes';
import {
  addWorked,
  distinctTranscripts,
  emptyHistory,
  fileStamp,
  loadHistory,
  mergeHistory,
  saveHistory,
  storedIds,
  type History,
  type Transcript,
} from './history';
import type { ModelOptions, ModelReport } from './modelLearning';
import type { Models } from './models';
import { ledgerPath, type Project } from './project';
import { real } from './repository';
import { addSaved, saveLessons, type Saved } from './saveLessons';
import { recurringFailures, type RecurringFailure } from './sessions';
import { keepUp, QUICK_BYTES } from './topics/keepUp';
import type { Superseded } from './topics/settle';
import { saveTrail } from './trails';
import { readUserSettings } from './userSettings';

export interface LearnOptions {
  /** A person named these inputs. Otherwise this is the background, which writes only to `local/`. */
  asked: boolean;
  domain?: string;
  dryRun?: boolean;
  /** Learn from this part of each input only. */
  lines?: (input: Input) => LineRange | Promise<LineRange>;
  models?: Models;
  /** Set to have the model read the inputs too, where there is one. */
  model?: ModelOptions;
  /** Notes the inputs in the history, and saves no tip. */
  onlyRead?: boolean;
  /** Nobody waits for this run, so a compaction that is due may read any amount of prose. */
  unhurried?: boolean;
  signal?: AbortSignal;
  onProgress?: (done: number, total: number, name: string) => void;
}

export interface LearnReport extends Saved {
  /** Totals over all the inputs that could be read, changed or not. */
  files: number;
  sessions: number;
  agents: string[];
  calls: number;
  failedCalls: number;
  /** Lines of JSON lines that were passed over. */
  damagedLines: number;
  /** Of the one session, where there is only one. */
  outcome?: SessionOutcome;
  /** How many inputs had anything new in them. */
  changed: number;
  /** Agents whose transcripts hold no results. */
  blindAgents: string[];
  unreadable: { name: string; cause: string }[];
  failures: RecurringFailure[];
  model?: ModelReport;
  /** Tips that these inputs have put out of date. */
  superseded?: Superseded[];
}

export interface ReadInput {
  input: Input;
  name: string;
  transcript: Transcript;
}

const REPORTED_FAILURES = 5;
export const QUIET_MS = 10 * 60 * 1000;

/** A file that can't be read is reported, and the others are still learnt. */
export async function learn(project: Project, inputs: Input[], options: LearnOptions): Promise<LearnReport> {
  const before = loadHistory(project);
  const { news, inputsRead, unreadable } = await readAll(project, inputs, before, options);
  const read = inputsRead.map(({ transcript }) => transcript);
  const changed = Object.keys(news.transcripts).length;
  const history = await remember(project, before, news, options);

  const distinct = distinctTranscripts(history);
  const storedId = storedIds(history);
  const named = new Set(read.map(({ header }) => storedId(header.id)));
  const entries = distinct.filter(([, { header }]) => named.has(storedId(header.id)));
  const transcripts = entries.map(([, transcript]) => transcript);
  const cited = new Set(
    (options.lines ? read : transcripts).flatMap(({ sightings }) => sightings.map(({ evidence }) => evidence.id)),
  );
  const distilled = distil(
    distinct.flatMap(([, { sightings }]) => sightings),
    history.worked,
  );
  const { lessons } = readLedger(ledgerPath(project));
  const candidates = poolGuesses(distilled, (fingerprint) => lessons.get(fingerprint)?.dismissed ?? false)
    // These inputs can also be what shows that an earlier mistake now works.
    .filter(({ evidence, workedSince }) => workedSince !== undefined || evidence.some(({ id }) => cited.has(id)));
  const saved = await saveLessons(project, options.onlyRead ? [] : candidates, {
    ...options,
    sourceOf: (candidate) => sourceOf(candidate, distinct),
  });
  const mentioned = new Set(
    candidates.filter(({ evidence }) => evidence.some(({ id }) => cited.has(id))).map(({ advice }) => advice.content),
  );
  const skipped = saved.skipped.filter(({ content }) => mentioned.has(content));
  const report: LearnReport = { ...saved, skipped, ...totalsOf(entries), files: read.length, changed, unreadable };
  if (options.model && options.models?.chat) {
    const { learnWithModel } = await import('./modelLearning');
    // One file for each session, newest first. The background leaves a session alone until it has gone quiet.
    const sessions = uniqueBy(inputsRead, ({ transcript }) => storedId(transcript.header.id))
      .filter(({ transcript }) => options.asked || Date.now() - Date.parse(transcript.modified) > QUIET_MS)
      .sort((a, b) => compareText(b.transcript.modified, a.transcript.modified));
    const byModel = await learnWithModel(project, sessions, options.models.chat, options);
    addSaved(report, byModel.saved);
    report.model = byModel.report;
  }
  if (!options.dryRun && !options.lines) await noteOutcomes(project, history, options);
  if (options.dryRun || options.onlyRead || !read.length) return report;
  const superseded = await keepUp(project, history, {
    signal: options.signal,
    models: options.models,
    model: report.model?.error ? undefined : options.model,
    news,
    maxBytes: options.unhurried ? Infinity : QUICK_BYTES,
  });
  if (superseded.length) report.superseded = superseded;
  return report;
}

/** How the background may use a model: only once the user has given it a daily cap. */
export function backgroundUse(project: Project, models: Models): Pick<LearnOptions, 'models' | 'model'> {
  const { backgroundTokens } = readUserSettings(project);
  // A hosted embedder would be sent tips too, and uncounted.
  const quiet = { ...models, embedder: models.embedsLocally ? models.embedder : undefined };
  return { models: quiet, model: backgroundTokens ? { cap: backgroundTokens } : undefined };
}

async function remember(
  project: Project,
  before: History,
  news: History,
  { dryRun, lines }: LearnOptions,
): Promise<History> {
  const entries = Object.entries(news.transcripts);
  if (dryRun || !(entries.length + Object.keys(news.refused).length)) return mergeHistory(before, news);
  if (!lines) return saveHistory(project, news);
  // A part of a file must not stand in the history for the whole.
  const excerpted = Object.fromEntries(entries.map(([path, { header }]) => [header.id, path]));
  return mergeHistory(await saveHistory(project, { ...emptyHistory(), excerpted }), news);
}

async function readAll(
  project: Project,
  inputs: Input[],
  before: History,
  options: LearnOptions,
): Promise<{ news: History; inputsRead: ReadInput[]; unreadable: LearnReport['unreadable'] }> {
  const { asked, dryRun, lines, signal, onProgress } = options;
  const news = emptyHistory();
  const inputsRead: ReadInput[] = [];
  const unreadable: LearnReport['unreadable'] = [];
  const joined = await joinEvents(inputs, (folder) => real(folder) in before.transcripts);
  for (const [done, given] of joined.entries()) {
    signal?.throwIfAborted();
    const name = nameOfInput(given);
    onProgress?.(done, joined.length, name);
    const input = typeof given === 'string' ? real(given) : given;
    const key = typeof input === 'string' ? input : `text:${hashOf(input.text)}/${redact(input.name)}`;
    let stamp = '';
    try {
      const file = typeof input === 'string' ? fileStamp(input) : { stamp: key, modified: new Date().toISOString() };
      ({ stamp } = file);
      const known = before.transcripts[key];
      if (known?.stamp === stamp && !lines) inputsRead.push({ input, name, transcript: known });
      else if (asked || before.refused[key]?.stamp !== stamp) {
        const progressFile = typeof input === 'string' && !dryRun ? progressPath(project, input) : undefined;
        const how = {
          undated: file.modified,
          signal,
          progressFile,
          keepTrail: dryRun ? undefined : saveTrail.bind(null, project),
        };
        const { worked, ...found } = lines
          ? await digestLines(input, await lines(input), how)
          : await digest(input, how);
        addWorked(news, worked);
        inputsRead.push({ input, name, transcript: (news.transcripts[key] = { ...found, ...file }) });
      }
    } catch (error) {
      const isOurs = (error as NodeJS.ErrnoException).path?.startsWith(project.home);
      if (signal?.aborted || isOurs || !isExpected(error)) throw error;
      if (error instanceof Problem && !lines) news.refused[key] = { stamp, cause: error.message };
      // The background can be told of a file that is gone by the time it looks.
      if (asked || errorCode(error) !== 'ENOENT') unreadable.push({ name, cause: causeOf(error) });
    }
  }
  return { news, inputsRead, unreadable };
}

function sourceOf({ evidence: [first] }: Candidate, transcripts: [string, Transcript][]): Tip['source'] {
  const [key = '', transcript] = transcripts.find(([, { header }]) => header.id === first?.session) ?? [];
  const name = redact(basename(key).replace(/^(?:text|gone):/, ''));
  return {
    trajectory_id: `${first?.date.slice(0, 10)}-${name.replace(/\.[^.]*$/, '')}`,
    outcome: transcript ? outcomeOf(transcript.tally) : 'unknown',
    description: `Learnt by rule from ${name} (${transcript?.header.agent})`,
  };
}

function totalsOf(
  entries: [key: string, transcript: Transcript][],
): Omit<LearnReport, keyof Saved | 'model' | 'files' | 'changed' | 'unreadable'> {
  const agents = (some: Transcript[]): string[] =>
    commonestFirst(some, ({ header }) => header.agent).map(([{ header }]) => header.agent);
  const counted = countOnce(entries);
  const sessions = counted.sessions.map(({ transcript }) => transcript);
  const [only] = sessions;
  return {
    sessions: sessionTotal(counted),
    agents: agents(sessions),
    blindAgents: agents(sessions.filter(({ header }) => !header.recordsResults)),
    calls: counted.sessions.reduce((sum, { tally }) => sum + tally.calls, 0),
    failedCalls: counted.sessions.reduce((sum, { tally }) => sum + tally.failed, 0),
    damagedLines: sessions.reduce((sum, { header }) => sum + (header.damagedLines ?? 0), 0),
    outcome: only && sessions.length === 1 ? outcomeOf(only.tally) : undefined,
    failures: recurringFailures(entries.map(([, transcript]) => transcript)).slice(0, REPORTED_FAILURES),
  };
}
