import { count } from '../../text/phrases';
import { describeError } from '../../text/problem';
import type { Models } from './models';
import type { Project } from '../project';
import { spendToday } from './spend';
import { readUserSettings } from '../userSettings';

export interface ModelStatus {
  model: string;
  embeddings: string;
  background: string;
  today: string;
}

/** Sends nothing. */
export async function modelStatus(project: Project, { chat, embedder, embedsLocally }: Models): Promise<ModelStatus> {
  const { backgroundTokens } = readUserSettings(project);
  const { asked, background } = spendToday(project);
  return {
    model: chat ? await chat().then(({ name }) => name, describeError) : 'none; tips are learnt by rule',
    embeddings: embedder
      ? `${embedder.id}${embedsLocally ? ', on this machine' : ''}`
      : 'none; tips are found by their words',
    background: backgroundTokens
      ? `${count(background, 'token')} used of ${count(backgroundTokens, 'token')} a day`
      : 'off; nothing is sent unless you ask',
    today: count(asked + background, 'token'),
  };
}
