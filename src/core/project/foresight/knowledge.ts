// What the project's past calls say of its tips. Working it out means parsing them all, so the result is kept.
import { join } from 'node:path';
import { trackRecordOf, type TrackRecord } from '../../foresight/risk';
import { vet, type Vetted } from '../../foresight/vetting';
import { readState, stampOf, writeState } from '../../system/files';
import { hashOf } from '../../text/hash';
import { errorCode } from '../../text/problem';
import type { Listed } from '../store/catalog';
import { historyPath, loadHistory } from '../sessions/history';
import type { Project } from '../project';
import { loadTrails } from '../sessions/trails';

const CACHE_VERSION = 2;

/** `key` must change whenever the result would. */
export function remembered<T>(project: Project, name: string, key: string, work: () => T): T {
  const path = join(project.state, 'cache', `${name}-${CACHE_VERSION}.json`);
  const saved = readState<{ key: string; value: T }>(path, CACHE_VERSION);
  if (saved?.key === key) return saved.value;
  const value = work();
  try {
    writeState(path, CACHE_VERSION, { key, value });
  } catch (error) {
    if (!errorCode(error)) throw error;
  }
  return value;
}

export interface Knowledge {
  /** By fingerprint. */
  triggers: [string, Vetted][];
  record: TrackRecord;
}

export function knowledgeOf(project: Project, tips: Listed[]): Knowledge {
  const stamps = [
    stampOf(historyPath(project)),
    ...tips.map(({ files, summary }) => files[0].stamp + summary.sessions),
  ];
  return remembered(project, 'triggers', hashOf(stamps.join()), () => {
    const trails = loadTrails(project, loadHistory(project));
    return {
      triggers: [
        ...vet(
          tips.map(({ tip }) => tip),
          trails,
        ),
      ],
      record: trackRecordOf(trails),
    };
  });
}
