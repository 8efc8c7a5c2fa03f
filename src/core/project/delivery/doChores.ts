import { existsSync, readdirSync, readFileSync, renameSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { withLock } from '../../system/lock';
import { describeError } from '../../text/problem';
import { redact } from '../../text/redact';
import { mayReadAgentFolders } from '../learning/discover';
import { backgroundUse, learn } from '../learning/learn';
import { unaskedModels } from '../models/models';
import type { Project } from '../project';
import { scan } from '../learning/scan';
import { choreFile, noteFault, SCAN, type Chore } from './chores';
import { rebuildPlaybook } from './compile';
import { liveFolder } from './liveSession';
import { playbookPath } from './playbook';
import { recordingsFolder } from './recording';

/** Agents keep a session that can be resumed for about as long. */
const KEPT_MS = 30 * 24 * 60 * 60 * 1000;

export function doChore(project: Project, chore: Chore): Promise<void> {
  const file = (kind: Parameters<typeof choreFile>[2]): string => choreFile(project.state, chore, kind);
  return withLock(file('lock'), async () => {
    if (!existsSync(file('request'))) return;
    // From here on, a hook's request is a new one.
    const taken = `${file('request')}.taken`;
    renameSync(file('request'), taken);
    try {
      const items = new Set(readFileSync(taken, 'utf8').split('\n').filter(Boolean));
      await (chore === 'learn' ? learnFrom(project, items) : rebuildPlaybook(project));
      noteFault(file('fault'), undefined);
    } catch (error) {
      // Old tips must not go out while nobody can tell which of them have been dismissed.
      if (chore === 'refresh') rmSync(playbookPath(project), { force: true });
      noteFault(file('fault'), redact(describeError(error)));
    } finally {
      rmSync(taken, { force: true });
    }
  });
}

async function learnFrom(project: Project, items: Set<string>): Promise<void> {
  const scans = items.delete(SCAN);
  const models = unaskedModels(project);
  // The session that has just ended comes first, so that the next one finds its lessons.
  await learn(project, [...items], { asked: false, models: backgroundUse(project, models).models });
  await rebuildPlaybook(project);
  if (!scans) return;
  [liveFolder(project.state), recordingsFolder(project.state)].forEach(removeOld);
  if (mayReadAgentFolders(project) === false) return;
  const { changed, model } = await scan(project, models);
  if (changed || model?.sessions) await rebuildPlaybook(project);
}

function removeOld(folder: string): void {
  for (const name of existsSync(folder) ? readdirSync(folder) : []) {
    const path = join(folder, name);
    if (Date.now() - (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? Infinity) > KEPT_MS)
      rmSync(path, { force: true });
  }
}
