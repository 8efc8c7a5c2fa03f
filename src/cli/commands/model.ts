import { resolve } from 'node:path';
import { LOCAL_MODEL } from '../../core/models/local';
import { PROVIDERS } from '../../core/models/providers';
import { installLocalModel } from '../../core/project/models/localModel';
import { modelStatus } from '../../core/project/models/modelStatus';
import type { Project } from '../../core/project/project';
import { changeUserSettings, chooseModel } from '../../core/project/userSettings';
import { Problem } from '../../core/text/problem';
import { confirm } from '../input';
import { print, printJson, warn, withProgress } from '../output';
import { here, modelsFor, oneOf } from '../store';

interface Options {
  name?: string;
  embeddingName?: string;
  url?: string;
  from?: string;
  yes?: boolean;
  json?: boolean;
}

const ACTIONS = { use, background, download };

export async function run(action: string | undefined, value: string | undefined, options: Options): Promise<void> {
  const project = here();
  if (action)
    await ACTIONS[oneOf('The action', ['use', 'background', 'download'], action)](project, value ?? '', options);
  const status = await modelStatus(project, modelsFor(project));
  if (options.json) return printJson(status);
  print(
    `Model: ${status.model}`,
    `Embeddings: ${status.embeddings}`,
    `Background: ${status.background}`,
    `Sent today: ${status.today}`,
  );
  if (!action)
    warn(
      '',
      `To choose a model: tips model use ${terminalProviders.join('|')}`,
      'With none, "tips extract FILE --prompt" gives a prompt for any chat.',
    );
}

const terminalProviders = PROVIDERS.filter((provider) => provider !== 'editor');

function use(project: Project, value: string, { name, embeddingName, url }: Options): void {
  const provider = oneOf('The provider', terminalProviders, value);
  if ((provider === 'compatible') !== (url !== undefined))
    throw new Problem('--url goes with the provider "compatible", which needs it.');
  chooseModel(project, { provider, model: name, embeddingModel: embeddingName, url });
}

function background(project: Project, value: string): void {
  if (!/^(?:off|\d+)$/.test(value)) throw new Problem(`Give a number of tokens a day, or off; found "${value}".`);
  const { provider, chat } = modelsFor(project);
  if (Number(value) && !chat) throw new Problem('No model is set up. Choose one first, with "tips model use".');
  changeUserSettings(project, { backgroundTokens: Number(value) || undefined, ...(Number(value) ? { provider } : {}) });
}

async function download(project: Project, _value: string, { from, yes }: Options): Promise<void> {
  const question = `Download ${LOCAL_MODEL.name} (${LOCAL_MODEL.megabytes} MB, ${LOCAL_MODEL.licence}) from huggingface.co?`;
  // Running the command is the agreement, where there is nobody to ask.
  if (from || yes || (await confirm(question)) !== false)
    await withProgress(
      (show) =>
        installLocalModel(project, {
          from: from && resolve(from),
          onProgress: (bytes, total) => show(Math.floor(bytes / 1e6), Math.floor(total / 1e6) + 1),
        }),
      'Downloading',
    );
}
