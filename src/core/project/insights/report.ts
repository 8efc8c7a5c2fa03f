import { existsSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import type { Project } from '../project';
import { insightsOf } from './insights';
import { insightsPage, type Addresses } from './page';

const fileAddress: Addresses = (target) => {
  const path = 'session' in target ? target.session : 'path' in target ? target.path : '';
  return existsSync(path) ? pathToFileURL(path).href : undefined;
};

/** One self-contained page. By default its links are for a browser. */
export async function report(project: Project, addressOf = fileAddress): Promise<string> {
  return insightsPage(await insightsOf(project), addressOf);
}
