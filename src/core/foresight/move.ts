// A call as triggers and predictors see it, whether it has run or is only planned.
import { foldersOf, slashed, withinProject } from '../text/paths';
import { doesWork, stagesOf, type Stage } from '../text/shell';
import type { Call } from '../transcripts/session';

export type Planned = Pick<Call, 'tool' | 'action' | 'command' | 'input' | 'cwd'>;

export interface Move extends Planned {
  /** Each with the folder that it runs in, from the top of the project. */
  stages: (Stage & { folder?: string })[];
  /** The file of the project that a tool other than the shell is given. */
  path?: string;
}

/** `root` is the top of the project, as the call's own paths spell it. */
export function moveOf({ tool, action, command, input, cwd }: Planned, root: string | undefined): Move {
  const stages = command === undefined ? [] : stagesOf(command);
  const folders = foldersOf(stages, cwd, root);
  const [, file] = Object.entries(input ?? {}).find(([name]) => /^(?:target_)?file$|path$/i.test(name)) ?? [];
  return {
    ...{ tool, action, command, input, cwd },
    stages: stages.map((stage, i) => ({ ...stage, folder: folders[i] })),
    path:
      file && (/^(?:\/|[a-z]:)/.test(slashed(file)) ? withinProject(file, root) : slashed(file).replace(/^\.\//, '')),
  };
}

/** What a call does, without its operands and in the same words for every agent: `git push`, `edit src .ts`. */
export function namesOf({ tool, action, stages, path, input }: Move): string[] {
  if (action === 'shell') {
    const work = stages.filter(doesWork);
    const named = work.length ? work : stages.filter(({ program }) => program !== 'cd').slice(0, 1);
    return [...new Set(named.map(({ name }) => name.slice(0, 60)))].slice(0, 4);
  }
  if (action === 'other') return [input?.skill ? `${tool} ${input.skill}` : tool];
  if (action === 'search' || !path) return [action];
  return [[action, /^[^/]+(?=\/)/.exec(path)?.[0], /\.\w+$/.exec(path)?.[0]].filter(Boolean).join(' ')];
}
