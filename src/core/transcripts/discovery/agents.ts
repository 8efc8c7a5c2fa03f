// Where each agent keeps its transcripts, and how it records the folder that a session ran in.
import { createHash } from 'node:crypto';
import { readlink } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { asObject, asObjects, asString, parseJson } from '../../text/json';
import { findInJson, peek, readIndex, subfoldersOf } from './disk';
import { foldersOfWindow, userFolders } from './editors';
import type { AgentStore, Machine, Origin, Place } from './place';
import { ownFolderNamed, sluggedPlaces } from './slugs';

/** Inside a JSON string the quotes would be escaped, so this is a key and never quoted text. */
const CWD = /"cwd": ?"((?:[^"\\]|\\.){1,4096})"/;
/** Early rollouts have the folder only in the text that describes the environment. */
const CODEX_CWD = new RegExp(
  String.raw`${CWD.source}|<cwd>([^<"]{1,4096})</cwd>|<environment_context>\\nCurrent working directory: ((?:[^"\\]|\\[^n]){1,4096})`,
);
const CLINE_CWD = /# Current Work(?:ing|space) Directory \(((?:\/|[A-Za-z]:)[^"]{0,4096}?)\) Files/;

const originAt = (folder: string | undefined): Origin | undefined => (folder ? { folder } : undefined);
const recordedCwd = (path: string): Promise<Origin | undefined> =>
  peek(path, (head) => originAt(findInJson(head, CWD)));

/** The places that `placesIn` finds in each subfolder of the parents. */
async function inSubfolders(parents: string[], placesIn: (folder: string) => Promise<Place[]>): Promise<Place[]> {
  const places: Place[] = [];
  for (const parent of parents) {
    for (const name of await subfoldersOf(parent)) places.push(...(await placesIn(join(parent, name))));
  }
  return places;
}

const claudeCode: AgentStore = {
  agent: 'Claude Code',
  places: ({ home, env }, repository) =>
    sluggedPlaces(join(env.CLAUDE_CONFIG_DIR || join(home, '.claude'), 'projects'), repository, {
      depth: 4,
      files: /^(?:[^/]+|[^/]+\/subagents\/(?:.+\/)?agent-[^/]+)\.jsonl$/,
      subagents: /(?:^|\/)agent-[^/]+$/,
      origin: recordedCwd,
    }),
};

const codex: AgentStore = {
  agent: 'Codex',
  places: ({ home, env }) =>
    ['sessions', 'archived_sessions'].map((name) => ({
      folder: join(env.CODEX_HOME || join(home, '.codex'), name),
      depth: 3,
      files: /(?:^|\/)(rollout-[^/]+)\.jsonl?$/,
      origin: (path) =>
        peek(path, (head) => {
          const folder = findInJson(head, CODEX_CWD);
          return folder ? { folder, subagent: /^[^\n]*"source": ?\{"subagent"/.test(head) } : undefined;
        }),
    })),
};

const copilotChat: AgentStore = {
  agent: 'Copilot Chat',
  places: (machine, repository) =>
    inSubfolders(
      userFolders(machine).map((user) => join(user, 'workspaceStorage')),
      async (storage): Promise<Place[]> => {
        const layout = { depth: 0, files: /^(.+)\.jsonl?$/ };
        const folders = await foldersOfWindow(storage);
        // A remote host has only the extension's own event logs: the chats stay on the user's machine.
        const events = join(storage, 'GitHub.copilot-chat', 'transcripts');
        if (!folders) return [{ ...layout, folder: events, origin: recordedCwd, watch: 'ifOwned' }];
        // A chat in a window that also shows another project may be about that one.
        if (!folders[0] || !folders.every((folder) => repository.owns(folder))) return [];
        return [{ ...layout, folder: join(storage, 'chatSessions'), origin: folders[0] }];
      },
    ),
};

const copilotCli: AgentStore = {
  agent: 'Copilot CLI',
  places: ({ home, env }) => [
    {
      folder: join(env.COPILOT_HOME || join(home, '.copilot'), 'session-state'),
      depth: 1,
      files: /^([^/]+)(?:\/events)?\.jsonl$/,
      origin: recordedCwd,
    },
  ],
};

const cursor: AgentStore = {
  agent: 'Cursor',
  places: ({ home }, repository) =>
    inSubfolders([join(home, '.cursor', 'projects')], async (project) => {
      const origin = await ownFolderNamed(project, repository);
      const layout = { depth: 2, files: /([^/]+)\.(?:jsonl|txt)$/, subagents: /\/subagents\// };
      return origin ? [{ ...layout, folder: join(project, 'agent-transcripts'), origin }] : [];
    }),
};

const geminiCli: AgentStore = {
  agent: 'Gemini CLI',
  async places({ home, env }, repository) {
    const base = join(env.GEMINI_CLI_HOME || home, '.gemini');
    const { projects } = asObject(parseJson(await readIndex(join(base, 'projects.json'))));
    const named = new Map([
      ...repository.roots.map((root) => [createHash('sha256').update(root).digest('hex'), root] as const),
      ...Object.entries(asObject(projects)).map(([folder, name]) => [asString(name), folder] as const),
    ]);
    return inSubfolders([join(base, 'tmp')], async (project) => {
      const origin = (await readIndex(join(project, '.project_root'))).trim() || named.get(basename(project));
      const layout = { depth: 1, files: /^(.+)\.jsonl?$/, subagents: /\// };
      return origin && repository.owns(origin) ? [{ ...layout, folder: join(project, 'chats'), origin }] : [];
    });
  },
};

/** Cline and Roo Code. A task's `ui_messages.json` is the same session with less in it. */
function tasksIn(storage: string): Place {
  return {
    folder: join(storage, 'tasks'),
    depth: 1,
    files: /^([^/]+)\/api_conversation_history\.json$/,
    async origin(path) {
      const stated = await peek(path, (head) => originAt(findInJson(head, CLINE_CWD)));
      if (stated) return stated;
      const index = asObjects(parseJson(await readIndex(join(storage, 'state', 'taskHistory.json'))));
      return originAt(asString(index.find(({ id }) => id === basename(dirname(path)))?.cwdOnTaskInitialization));
    },
  };
}

const extensionTasks = (machine: Machine, extension: string): Place[] =>
  userFolders(machine).map((user) => tasksIn(join(user, 'globalStorage', extension)));

const cline: AgentStore = {
  agent: 'Cline',
  places(machine) {
    const { home, env } = machine;
    const data = env.CLINE_DATA_DIR || join(env.CLINE_DIR || join(home, '.cline'), 'data');
    const sessions: Place = {
      folder: join(data, 'sessions'),
      depth: 1,
      files: /^([^/]+)\/\1\.messages\.json$/,
      origin: (path) => recordedCwd(path.replace(/\.messages\.json$/, '.json')),
    };
    return [sessions, tasksIn(data), ...extensionTasks(machine, 'saoudrizwan.claude-dev')];
  },
};

const rooCode: AgentStore = {
  agent: 'Roo Code',
  places: (machine) => extensionTasks(machine, 'rooveterinaryinc.roo-cline'),
};

const pi: AgentStore = {
  agent: 'pi',
  places: ({ home, env }, repository) => {
    const base = env.PI_CODING_AGENT_DIR?.replace(/^~(?=$|[\\/])/, () => home) || join(home, '.pi', 'agent');
    return sluggedPlaces(join(base, 'sessions'), repository, { depth: 0, files: /\.jsonl$/, origin: recordedCwd });
  },
};

function gptmeLogs({ home, platform, env }: Machine): string[] {
  if (env.GPTME_LOGS_HOME) return [env.GPTME_LOGS_HOME];
  if (env.XDG_DATA_HOME) return [join(env.XDG_DATA_HOME, 'gptme', 'logs')];
  const data = [join(home, '.local', 'share')];
  if (platform === 'darwin') data.push(join(home, 'Library', 'Application Support'));
  if (platform === 'win32') data.push(join(env.LOCALAPPDATA || join(home, 'AppData', 'Local'), 'gptme'));
  return data.map((folder) => join(folder, 'gptme', 'logs'));
}

const gptme: AgentStore = {
  agent: 'gptme',
  places: (machine) =>
    gptmeLogs(machine).map((folder) => ({
      folder,
      depth: 1,
      files: /^[^/]+\/conversation\.jsonl$/,
      async origin(path) {
        const log = dirname(path);
        const workspace =
          findInJson(await readIndex(join(log, 'config.toml')), /^workspace ?= ?"(.+)"/m) ??
          (await readlink(join(log, 'workspace')).catch(() => ''));
        const expanded = workspace.replace(/^~(?=$|[\\/])/, () => machine.home);
        return originAt(expanded && resolve(log, expanded));
      },
    })),
};

export const AIDER_HISTORY = '.aider.chat.history.md';

const aider: AgentStore = {
  agent: 'Aider',
  places: (_machine, { roots }) =>
    roots.map((root) => ({
      folder: root,
      depth: 0,
      files: /^\.aider\.chat\.history\.md$/,
      origin: root,
      watch: 'never',
    })),
};

const specStory: AgentStore = {
  agent: 'SpecStory',
  places: (_machine, { roots }) =>
    roots.map((root) => ({ folder: join(root, '.specstory', 'history'), depth: 0, files: /^(.+)\.md$/, origin: root })),
};

/** SpecStory's files are copies of other agents' sessions with less in them, so they come last. */
export const AGENT_STORES: readonly AgentStore[] = [
  claudeCode,
  codex,
  copilotChat,
  copilotCli,
  cursor,
  geminiCli,
  cline,
  rooCode,
  pi,
  gptme,
  aider,
  specStory,
];
