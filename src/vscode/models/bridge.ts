// Gives the worker what only the extension host has: the keys in SecretStorage, and the editor's language models.
import * as vscode from 'vscode';
import { asObject, parseJson } from '../../core/text/json';
import { logError } from '../messages';
import type { Core } from '../worker/client';
import type { HostAnswer, HostRequest } from '../worker/editorAccess';
import { settings } from '../commands';

const KEYS = 'modelKeys';

async function storedKeys({ secrets }: vscode.ExtensionContext): Promise<Record<string, string>> {
  return asObject(parseJson((await secrets.get(KEYS)) ?? '')) as Record<string, string>;
}

/** `owner` is a provider, or a compatible server's address. An empty key removes the stored one. */
export async function storeKey(
  context: vscode.ExtensionContext,
  core: Core,
  owner: string,
  key: string,
): Promise<void> {
  const keys = { ...(await storedKeys(context)), [owner]: key };
  if (!key) delete keys[owner];
  await context.secrets.store(KEYS, JSON.stringify(keys));
  await context.globalState.update('hasKeys', Object.keys(keys).length > 0);
  await core.call('setKeys', keys);
}

export const modelIdOf = ({ vendor, id }: vscode.LanguageModelChat): string => `${vendor}/${id}`;

/** Editors built on VS Code don't all have this API. */
export async function editorModels(): Promise<vscode.LanguageModelChat[]> {
  return (await vscode.lm?.selectChatModels?.()) ?? [];
}

async function serve(
  context: vscode.ExtensionContext,
  request: Exclude<HostRequest, { cancel: true }>,
  token: vscode.CancellationToken,
): Promise<HostAnswer> {
  const wanted = 'ask' in request ? request.model : request.describe;
  const model = (await editorModels()).find((each) => !wanted || modelIdOf(each) === wanted);
  if (!model)
    return {
      error: `The editor has no language model${wanted ? ` ${wanted}` : ''}. Run Set Up Model to choose another.`,
    };
  if (!('ask' in request)) return { id: modelIdOf(model), name: model.name, maxInputTokens: model.maxInputTokens };
  // The first request shows a consent dialog, and that must follow something that the user did.
  if (request.background && !context.languageModelAccessInformation.canSendRequest(model)) {
    return { error: `The editor has not yet let us use ${model.name}. Run Extract Tips once, and allow it.` };
  }
  const justification = 'To learn tips from a transcript.';
  const response = await model.sendRequest(
    [vscode.LanguageModelChatMessage.User(request.ask)],
    { justification },
    token,
  );
  let text = '';
  for await (const piece of response.text) text += piece;
  return { text };
}

export function bridgeModels(context: vscode.ExtensionContext, core: Core): void {
  const running = new Map<number, vscode.CancellationTokenSource>();
  const onEvent = (request: HostRequest): void => {
    if ('cancel' in request) return running.get(request.id)?.cancel();
    const source = new vscode.CancellationTokenSource();
    running.set(request.id, source);
    serve(context, request, source.token)
      .catch((error: Error) => ({ error: `The editor's model failed: ${error.message}` }))
      .then((answer) => core.call('answer', request.id, answer))
      .catch(logError)
      .finally(() => running.delete(request.id));
  };
  const sendKeys = (): void =>
    void storedKeys(context)
      .then((keys) => core.call('setKeys', keys))
      .catch(logError);
  const followSetting = (): void => {
    // A workspace can turn models off. It can't turn them on against the user.
    const { globalValue, workspaceValue } = settings().inspect<boolean>('useModels') ?? {};
    core.call('allowModels', globalValue !== false && workspaceValue !== false).catch(logError);
  };

  followSetting();
  core.run('serveHost', [], { onEvent }).catch(logError);
  // Opening the keychain can prompt, so it waits until there is a key in it.
  if (context.globalState.get('hasKeys')) sendKeys();
  context.subscriptions.push(
    context.secrets.onDidChange(sendKeys),
    vscode.workspace.onDidChangeConfiguration(followSetting),
  );
}
