// The forecast that hooks use, trained on this project's history.
import { join } from 'node:path';
import { readDeliveries } from '../../evidence/deliveries';
import { badPathsIn, type BadPath } from '../../foresight/fingerprints';
import type { Forecast } from '../../foresight/forecast';
import type { Coaching } from '../../foresight/predictors/predictor';
import { runsOf } from '../../foresight/situations';
import type { Trail } from '../../foresight/trail';
import { forecastFrom, membersFrom, trials, type WasGiven } from '../../foresight/train';
import { readState, stampOf, writeState } from '../../system/files';
import { hashOf } from '../../text/hash';
import type { Tip } from '../../tips/tip';
import { loadHistory } from '../sessions/history';
import type { Project } from '../project';
import { loadTrails } from '../sessions/trails';
import { remembered } from './knowledge';

export interface Foresight {
  forecast: Forecast;
  badPaths: BadPath[];
}

const COACHING_VERSION = 1;
const coachingPath = ({ state }: Project): string => join(state, 'coaching.json');

export function readCoaching(project: Project): Coaching {
  return readState<Coaching>(coachingPath(project), COACHING_VERSION, { durable: true }) ?? { labels: [] };
}

export function writeCoaching(project: Project, coaching: Coaching): void {
  writeState(coachingPath(project), COACHING_VERSION, coaching, { durable: true });
}

/** Training on more takes longer than a hook may wait, and habits change. */
const TRAINING_CALLS = 10_000;

export function latestOf(trails: Trail[]): Trail[] {
  let calls = 0;
  return trails.slice(trails.findLastIndex((trail) => (calls += trail.calls.length) > TRAINING_CALLS) + 1);
}

function givenIn(project: Project, trails: Trail[], tips: Tip[]): WasGiven {
  const fingerprints = new Map(tips.map(({ id, fingerprint }) => [id, fingerprint]));
  const given = new Set([
    ...readDeliveries(project.state).flatMap(({ session, tips: some }) =>
      some.map(({ fingerprint }) => `${session} ${fingerprint}`),
    ),
    ...trails.flatMap(({ session, calls }) =>
      calls.flatMap(({ afterTips = [] }) => afterTips.map((id) => `${session} ${fingerprints.get(id)}`)),
    ),
  ]);
  return (session, tip) => given.has(`${session} ${tip}`);
}

/** It is trained again for each new session and each change to a learnt tip, but not for each call. */
export function foresightOf(project: Project, tips: Tip[]): Foresight {
  const history = loadHistory(project);
  const learnt = tips.filter(({ evidence }) => evidence.length);
  const key = hashOf(
    JSON.stringify(learnt.map(({ fingerprint, match, evidence }) => [fingerprint, match, evidence.length])),
    `${Object.keys(history.transcripts).length} ${stampOf(coachingPath(project))}`,
  );
  return remembered(project, 'forecast', key, () => {
    const trails = latestOf(loadTrails(project, history));
    const training = { ...readCoaching(project), runs: runsOf(learnt, trails) };
    return {
      forecast: forecastFrom(membersFrom(training, trials(training)), training.runs, givenIn(project, trails, learnt)),
      badPaths: badPathsIn(trails),
    };
  });
}
