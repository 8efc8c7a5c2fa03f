// The models that this user has set up, if any. Opening them loads and sends nothing.
import { join } from 'node:path';
import { ModelProblem, type Chat } from '../../models/chat';
import type { Embedder } from '../../models/embedder';
import { localEmbedder } from '../../models/local';
import { openAiEmbedder } from '../../models/openAiEmbedder';
import {
  endpointOf,
  HOSTED,
  INSTALLED,
  providerFromKeys,
  type Endpoint,
  type Installed,
  type Provider,
} from '../../models/providers';
import type { Project } from '../project';
import { readUserSettings } from '../userSettings';

/** What only the editor has. In the editor, a key in the environment is not taken as a wish to use it. */
export interface EditorAccess {
  key?: string;
  chat(model: string | undefined): Promise<Chat>;
}

export interface Models {
  provider: Provider;
  /** Absent where no model is set up. It throws if the one that is can't be used. */
  chat?: () => Promise<Chat>;
  embedder?: Embedder;
  /** The embedder runs on this machine, and costs nothing to call. */
  embedsLocally: boolean;
  /** False for an agent's command, which takes seconds only to start. */
  answersQuickly?: boolean;
}

export const NO_MODELS: Models = { provider: 'none', embedsLocally: false };

export const downloadFolder = ({ home }: Pick<Project, 'home'>): string => join(home, 'models', 'embedding');

const isInstalled = (provider: Provider): provider is Installed => INSTALLED.some((name) => name === provider);

/** A model holds its weights once it has loaded them, so a long-lived process keeps it. */
const localEmbedders = new Map<string, Embedder>();

export function openModels(project: Project, editor?: EditorAccess): Models {
  const settings = readUserSettings(project);
  const { env } = project.machine;
  // The editor's own models can't be reached from a terminal.
  const chosen = settings.provider === 'editor' && !editor ? undefined : settings.provider;
  const provider = chosen ?? (editor ? undefined : providerFromKeys(env)) ?? 'none';
  const choice = chosen ? settings : {};
  const folder = settings.embeddingFolder ?? downloadFolder(project);
  const found = localEmbedder(folder);
  const local = found && (localEmbedders.get(folder) ?? localEmbedders.set(folder, found).get(folder));
  const models: Models = {
    provider,
    embedder: local,
    embedsLocally: local !== undefined,
    answersQuickly: !isInstalled(provider),
  };

  if (provider === 'none') return models;
  if (provider === 'editor') return { ...models, chat: editor && (() => editor.chat(choice.model)) };
  if (isInstalled(provider))
    return {
      ...models,
      chat: async () => (await import('../../models/installedAgent')).installedAgent(provider, env, choice.model),
    };
  const endpoint = endpointOf(
    provider,
    choice,
    editor ? { [variableOf(provider)]: env[variableOf(provider)] } : env,
    editor?.key,
  );
  const hosted =
    endpoint.embeddingModel && (endpoint.key || provider === 'compatible')
      ? openAiEmbedder(endpoint, endpoint.embeddingModel)
      : undefined;
  // Naming an embedding model is a choice of it. Otherwise the local one is quicker, and free.
  const prefersHosted = hosted && (!local || choice.embeddingModel || (!editor && env.TIPS_EMBEDDING_MODEL));
  return {
    ...models,
    chat: () => chatAt(endpoint, editor),
    ...(prefersHosted && { embedder: hosted, embedsLocally: false }),
  };
}

/** For a process that an agent started. It inherits the agent's API keys, which are no leave to use a provider. */
export function unaskedModels(project: Project): Models {
  const chosen = readUserSettings(project).provider;
  const env = chosen && chosen !== 'editor' ? project.machine.env : {};
  return openModels({ ...project, machine: { ...project.machine, env } });
}

const variableOf = (provider: Endpoint['provider']): string =>
  provider === 'compatible' ? 'TIPS_API_KEY' : HOSTED[provider].variable;

async function chatAt(endpoint: Endpoint, editor?: EditorAccess): Promise<Chat> {
  if (!endpoint.key && endpoint.provider !== 'compatible') {
    throw new ModelProblem(
      `${endpoint.title} needs a key. ${editor ? 'Run Set Up Model to enter one' : `Set ${variableOf(endpoint.provider)}`}.`,
    );
  }
  return (await import('../../models/openAiChat')).openAiChat(endpoint);
}
