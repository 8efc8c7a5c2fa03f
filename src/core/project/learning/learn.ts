import { basename } from 'node:path';
import { readLedger } from '../../evidence/ledger';
import { outcomeOf } from '../../learning/analysis/outcome';
import { distil, type Candidate } from '../../learning/distil';
import { poolGuesses } from '../../learning/pool';
import { compareText, uniqueBy } from '../../text/collections';
import { redact } from '../../text/redact';
import type { Tip } from '../../tips/tip';
import { type Input } from '../../transcripts/source';
import { noteOutcomes } from '../effect/noteOutcomes';
import {
  distinctTranscripts,
  emptyHistory,
  loadHistory,
  mergeHistory,
  saveHistory,
  storedIds,
  type History,
  type Transcript,
} from '../sessions/history';
import type { ModelOptions } from './modelLearning';
import type { Models } from '../models/models';
import { ledgerPath, type Project } from '../project';
import { addSaved, saveLessons } from './saveLessons';
import { retireOutgrown } from '../effect/lifeCycle';
import { keepUp, QUICK_BYTES } from '../topics/keepUp';
import { readUserSettings } from '../userSettings';
import { type LearnReport, totalsOf } from './learnReport';
import { readInputs, type InputOptions } from './readInputs';

export interface LearnOptions extends InputOptions {
  domain?: string;
  models?: Models;
  /** Set to have the model read the inputs too, where there is one. */
  model?: ModelOptions;
  /** Notes the inputs in the history, and saves no tip. */
  onlyRead?: boolean;
  /** Nobody waits for this run, so a compaction that is due may read any amount of prose. */
  unhurried?: boolean;
}

export const QUIET_MS = 10 * 60 * 1000;

/** A file that can't be read is reported, and the others are still learnt. */
export async function learn(project: Project, inputs: Input[], options: LearnOptions): Promise<LearnReport> {
  const before = loadHistory(project);
  const { news, inputsRead, unreadable } = await readInputs(project, inputs, before, options);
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
  // After the notes: a tip with a successor stays in its topic's history.
  if (changed) await retireOutgrown(project, history);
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

function sourceOf({ evidence: [first] }: Candidate, transcripts: [string, Transcript][]): Tip['source'] {
  const [key = '', transcript] = transcripts.find(([, { header }]) => header.id === first?.session) ?? [];
  const name = redact(basename(key).replace(/^(?:text|gone):/, ''));
  return {
    trajectory_id: `${first?.date.slice(0, 10)}-${name.replace(/\.[^.]*$/, '')}`,
    outcome: transcript ? outcomeOf(transcript.tally) : 'unknown',
    description: `Learnt by rule from ${name} (${transcript?.header.agent})`,
  };
}
