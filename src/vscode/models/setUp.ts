import * as vscode from 'vscode';
import { HOSTED, type Hosted, type ModelChoice, type Provider } from '../../core/models/providers';
import { registerTrustedCommands, runCommand } from '../commands';
import {} from '../learning';
import { inform } from '../messages';
import type { Projects } from '../projects';
import { bridgeModels, editorModels, modelIdOf, storeKey } from './bridge';
import { withProgress } from '../progress';
import { pick, ask, askNumber, pickFolders } from '../questions';

const CHOICES: { provider: Provider; label: string; detail: string }[] = [
  {
    provider: 'editor',
    label: "One of the editor's models",
    detail: 'Such as those of GitHub Copilot. No key is needed.',
  },
  { provider: 'claude', label: 'Your claude command', detail: 'Run with no tools, on your own plan.' },
  { provider: 'codex', label: 'Your codex command', detail: 'Run with no tools, on your own plan.' },
  { provider: 'gemini-cli', label: 'Your gemini command', detail: 'Run with no tools, on your own plan.' },
  ...(Object.keys(HOSTED) as Hosted[]).map((provider) => ({
    provider,
    label: HOSTED[provider].title,
    detail: "The key is kept in the editor's secret storage.",
  })),
  {
    provider: 'compatible',
    label: 'Another server',
    detail: "Ollama, llama.cpp, or any other that speaks OpenAI's protocol.",
  },
  { provider: 'none', label: 'None', detail: 'Learn by rule only. Copy Extraction Prompt still works with any chat.' },
];

const TITLE = 'Set Up Model';

export function registerModelSetUp(context: vscode.ExtensionContext, projects: Projects): void {
  const { core } = projects;
  bridgeModels(context, core);

  const detailsFor = async (provider: Provider): Promise<ModelChoice> => {
    if (provider === 'editor') {
      const items = (await editorModels()).map((model) => ({
        label: model.name,
        description: model.vendor,
        id: modelIdOf(model),
      }));
      const placeHolder = items.length ? '' : 'This editor has no language model';
      return {
        provider,
        model: (await pick(items, { title: TITLE, placeHolder })).id,
      };
    }
    if (provider !== 'compatible' && !(provider in HOSTED)) return { provider };
    const validateInput = (text: string): string | undefined =>
      /^https?:\/\/./.test(text) ? undefined : 'It must start with http:// or https://';
    const url =
      provider === 'compatible'
        ? await ask(TITLE, "The server's address", { value: 'http://localhost:11434/v1', validateInput })
        : undefined;
    const key = await ask(
      TITLE,
      url ? 'Its key, if it needs one' : 'The key. Leave it empty to use the one in the environment.',
      { password: true },
    );
    const model = await ask(TITLE, 'The model', { placeHolder: url ? '' : HOSTED[provider as Hosted].model });
    await storeKey(context, core, url ?? provider, key.trim());
    return { provider, url, model: model || undefined };
  };

  registerTrustedCommands(context, {
    async setUpModel() {
      const { project } = await projects.choose();
      const status = await core.call('modelStatus', project);
      const { provider } = await pick(CHOICES, { title: TITLE, placeHolder: `Now: ${status.model}` });
      await core.call('chooseModel', project, await detailsFor(provider));
      if (provider === 'none') return inform('No model will be used.');
      inform('The model is set up. It is sent redacted excerpts, and only by commands that you run.', {
        'Use It in the Background Too': () => runCommand('backgroundModel'),
      });
    },

    async backgroundModel() {
      const { project } = await projects.choose();
      const { background, hasModel } = await core.call('modelStatus', project);
      if (!hasModel) return inform('No model is set up.', { 'Set Up Model': () => runCommand('setUpModel') });
      const tokens = await askNumber(
        'Use Model in the Background',
        `How many tokens a day may background learning send? 0 turns it off. Now: ${background}.`,
        100_000,
      );
      await core.call('changeUserSettings', project, { backgroundTokens: tokens || undefined });
      await Promise.all(projects.folders.map((open) => core.call('rescan', open.project)));
    },

    async showModelUsage() {
      const { model, embeddings, background, today } = await core.call(
        'modelStatus',
        (await projects.choose()).project,
      );
      inform(`Model: ${model}. Sent today: ${today}. Background: ${background}. Embeddings: ${embeddings}.`);
    },

    async downloadModel() {
      const { project } = await projects.choose();
      const { name, megabytes, licence } = await core.call('localModelInfo');
      const items = [
        {
          label: `Download ${name}`,
          detail: `${megabytes} MB from huggingface.co, once (${licence}). It runs on this machine.`,
          download: true,
        },
        { label: 'Use a folder that already holds it', download: false },
      ];
      const { download } = await pick(items, { title: 'Search by Meaning' });
      const [from] = download ? [] : await pickFolders();
      await withProgress('Getting the embedding model', (progress) =>
        core.run('installLocalModel', [project, from], progress),
      );
      await runCommand('reindex');
    },
  });
}
