import type { FoundTranscript } from '../../transcripts/discovery';
import { mayReadAgentFolders, searchAgentFolders, searchWorkspace } from './discover';
import { backgroundUse, learn, type LearnOptions } from './learn';
import type { LearnReport } from './learnReport';
import type { Models } from '../models/models';
import type { Project } from '../project';

export interface ScanReport extends LearnReport {
  /** Sessions in the agents' folders that were left unread, because the user has not agreed. */
  unread: FoundTranscript[];
  /** Undefined until the user has been asked. */
  consent: boolean | undefined;
}

/** Finds this project's sessions and learns from what is new in them, without touching what git tracks. */
export async function scan(
  project: Project,
  models: Models,
  options: Pick<LearnOptions, 'signal' | 'onProgress' | 'dryRun'> = {},
): Promise<ScanReport> {
  const consent = mayReadAgentFolders(project);
  const [{ files }, { found }] = await Promise.all([searchWorkspace(project), searchAgentFolders(project)]);
  const report = await learn(project, [...files, ...(consent ? found.map(({ path }) => path) : [])], {
    ...options,
    ...backgroundUse(project, models),
    asked: false,
    unhurried: true,
  });
  return { ...report, unread: consent ? [] : found, consent };
}
