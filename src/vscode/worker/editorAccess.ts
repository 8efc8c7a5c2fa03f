// The key and the language models that only the extension host has, as the worker sees them.
import { once } from 'node:events';
import { asOnePrompt, AMPLE_ROOM, ModelProblem, type Chat } from '../../core/models/chat';
import { NO_MODELS, openModels, type Models } from '../../core/project/models/models';
import type { Project } from '../../core/project/project';
import { readUserSettings } from '../../core/project/userSettings';
import type { Job } from './protocol';

export type HostRequest = { id: number } & (
  { describe: string | undefined } | { ask: string; model: string; background: boolean } | { cancel: true }
);
export type HostAnswer = { error: string } | { text: string } | { id: string; name: string; maxInputTokens: number };

let keys: Record<string, string> = {};
let host: Job<HostRequest> | undefined;
/** Until the window says so: a worker that is started again has not been told the setting. */
let isAllowed = false;
let lastId = 0;
const waiting = new Map<number, (answer: HostAnswer) => void>();

/** By provider; by address for a compatible server. They are only ever in memory here. */
export function setKeys(known: Record<string, string>): void {
  keys = known;
}

export function allowModels(allowed: boolean): void {
  isAllowed = allowed;
}

/** Runs until it is cancelled. */
export async function serveHost(this: Job<HostRequest>): Promise<void> {
  host = { signal: this.signal, emit: (request) => this.emit(request) };
  await once(this.signal, 'abort');
}

export function answer(id: number, given: HostAnswer): void {
  waiting.get(id)?.(given);
}

async function askHost<T>(
  request: { describe: string | undefined } | { ask: string; model: string; background: boolean },
  signal?: AbortSignal,
): Promise<T> {
  const id = ++lastId;
  const cancel = (): void => {
    host?.emit({ id, cancel: true });
    answer(id, { error: 'It was cancelled.' });
  };
  signal?.addEventListener('abort', cancel);
  const given = await new Promise<HostAnswer>((resolve) => {
    waiting.set(id, resolve);
    if (host) host.emit({ id, ...request });
    else resolve({ error: "The editor's models can't be reached." });
  });
  waiting.delete(id);
  signal?.removeEventListener('abort', cancel);
  signal?.throwIfAborted();
  if ('error' in given) throw new ModelProblem(given.error);
  return given as T;
}

async function editorChat(wanted: string | undefined, background: boolean): Promise<Chat> {
  const { id, name, maxInputTokens } = await askHost<{ id: string; name: string; maxInputTokens: number }>({
    describe: wanted,
  });
  return {
    name: `${name} in the editor`,
    // About three characters to a token, and half of them left for the instructions and the analysis.
    room: Math.min(AMPLE_ROOM, maxInputTokens * 1.5),
    ask: (request, signal) => askHost({ ask: asOnePrompt(request), model: id, background }, signal),
  };
}

export function modelsOf(project: Project, { background = false } = {}): Models {
  if (!isAllowed) return NO_MODELS;
  const { provider, url } = readUserSettings(project);
  return openModels(project, { key: keys[url ?? provider ?? ''], chat: (model) => editorChat(model, background) });
}
