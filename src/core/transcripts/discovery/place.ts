export interface Machine {
  home: string;
  platform: NodeJS.Platform;
  env: Record<string, string | undefined>;
}

export interface Repository {
  /** Every checkout, worktrees included. */
  roots: string[];
  /** Whether this folder is part of the repository. */
  owns(folder: string): boolean;
}

/** What the head of a transcript, or a file beside it, says of the session. */
export interface Origin {
  folder: string;
  subagent?: boolean;
}

/** A folder in which an agent keeps transcripts. */
export interface Place {
  folder: string;
  /** How many levels of subfolders can hold them. */
  depth: number;
  /** Matches a transcript's path inside `folder`, with `/`. Group 1, if any, is the same in all files of a session. */
  files: RegExp;
  subagents?: RegExp;
  /** The folder that every session here ran in, or how to find it out for one file. */
  origin: string | ((path: string) => Promise<Origin | undefined>);
  /** `ifOwned`: the folder's name only suggests this repository. `never`: the folder is a whole checkout. */
  watch?: 'ifOwned' | 'never';
}

export interface AgentStore {
  agent: string;
  /** They need not exist. */
  places(machine: Machine, repository: Repository): Place[] | Promise<Place[]>;
}
