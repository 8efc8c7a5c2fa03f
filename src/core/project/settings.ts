// The settings that the terminal and the editor share. The editor writes its own through to this file.
import { join } from 'node:path';
import { readState, writeState } from '../system/files';
import type { Project } from './project';

export interface Settings {
  /** Transcript files in the workspace, relative to its folder. */
  transcriptGlobs: string[];
  /** Whether hooks learn from the sessions that they see. */
  learnInBackground: boolean;
  /** The most tokens that hooks give one session, besides its briefings. */
  sessionTokens: number;
  /** Whether hooks randomise how tips are delivered. Only the user turns it on. */
  experiments: boolean;
  /** Topic notes are written after this many new sessions. With 0, only when asked for. */
  compactEvery: number;
}

const DEFAULT_SETTINGS: Settings = {
  transcriptGlobs: [
    '**/{transcripts,.transcripts,agent-transcripts,trajectories,.trajectories,agent-logs,.agent-logs,.specstory}/**/*.{jsonl,log,md}',
    '**/agent-*.log',
    '**/*.trajectory.*',
    '**/*.{traj,traj.json}',
  ],
  learnInBackground: true,
  sessionTokens: 1500,
  experiments: false,
  compactEvery: 3,
};

const SETTINGS_VERSION = 1;
const settingsPath = (project: Project): string => join(project.state, 'settings.json');

export function readSettings(project: Project): Settings {
  return {
    ...DEFAULT_SETTINGS,
    ...readState<Partial<Settings>>(settingsPath(project), SETTINGS_VERSION, { durable: true }),
  };
}

export function writeSettings(project: Project, changes: Partial<Settings>): void {
  const before = readSettings(project);
  const after = { ...before, ...changes };
  if (JSON.stringify(after) !== JSON.stringify(before))
    writeState(settingsPath(project), SETTINGS_VERSION, after, { durable: true, editable: true });
}
