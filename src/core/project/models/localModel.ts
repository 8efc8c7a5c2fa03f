import { downloadLocalModel, LOCAL_MODEL, localEmbedder } from '../../models/local';
import { Problem } from '../../text/problem';
import { downloadFolder } from './models';
import type { Project } from '../project';
import { changeUserSettings } from '../userSettings';

interface Options {
  /** A folder that already holds the model. Nothing is downloaded then. */
  from?: string;
  signal?: AbortSignal;
  onProgress?: (bytes: number, total: number) => void;
}

export async function installLocalModel(project: Project, { from, ...progress }: Options): Promise<void> {
  if (from && !localEmbedder(from)) throw new Problem(`${from} does not hold the files of ${LOCAL_MODEL.name}.`);
  const folder = downloadFolder(project);
  if (!from && !localEmbedder(folder)) await downloadLocalModel(folder, { env: project.machine.env, ...progress });
  changeUserSettings(project, { embeddingFolder: from });
}
