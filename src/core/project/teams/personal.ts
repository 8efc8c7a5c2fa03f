// Tips about the user or the machine, kept in TIPS_HOME for all of that user's projects. No agent can call this.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { ensurePrivateFolder } from '../../system/files';
import { hashOf } from '../../text/hash';
import { listOf } from '../../text/phrases';
import { Problem } from '../../text/problem';
import { citationsOf, pathsOf } from '../../tips/citations';
import { createTipFile, moveTipFile } from '../../tips/files';
import { countsFrom, talliesOf } from '../../tips/tallies';
import type { Tip } from '../../tips/tip';
import { changeStore, findTip, loadCatalog, type Listed } from '../store/catalog';
import { ensureLocalFolder } from '../store/localTips';
import type { Project } from '../project';
import { isWithin } from '../repository';
import { tipOf } from '../store/snapshotFile';

const personalFiles = ({ personal }: Project, { files }: Listed): string[] =>
  files.map(({ path }) => path).filter((path) => isWithin(path, personal));

function promotable(project: Project, listed: Listed): Listed {
  const { id, status } = listed.tip;
  if (personalFiles(project, listed).length) throw new Problem(`${id} is already one of your personal tips.`);
  if (status !== 'active') throw new Problem(`${id} is ${status}. Only a tip that is in use can be promoted.`);
  return listed;
}

/** The tip, with a caution if it names this project's files, and so may belong here. */
export async function previewPromotion(project: Project, id: string): Promise<{ tip: Tip; caution?: string }> {
  const { tip } = promotable(project, findTip(await loadCatalog(project), id));
  const paths = pathsOf(
    tip,
    citationsOf(tip).map((citation) => citation.split('#')[0] ?? ''),
  );
  const own = paths.filter((path) => existsSync(join(project.checkout.top, path)));
  return { tip, caution: own.length ? `It names ${listOf(own)}, which your other projects may not have.` : undefined };
}

/** A local tip moves. A shared one is copied, since the team still has a use for it. Gives the new path. */
export async function promoteTip(project: Project, id: string): Promise<string> {
  await previewPromotion(project, id);
  return changeStore(project, (catalog) => {
    const { tip, path, shared, files } = promotable(project, findTip(catalog, id));
    ensurePrivateFolder(project.personal);
    if (!shared) return moveTipFile(path, project.personal);
    const [stored, copy] = [tipOf(files[0]), `personal-${hashOf(project.state, tip.id).slice(0, 8)}`];
    // The copy keeps the fingerprint and the names of its counts, so that in this project the two act as one.
    const counts = countsFrom(talliesOf(stored), copy, [stored]);
    return createTipFile(project.personal, { ...stored, ...counts, id: copy, evidence: tip.evidence });
  });
}

/** Makes a personal tip a local one of this project alone. */
export async function demoteTip(project: Project, id: string): Promise<string> {
  const pathIn = (listed: Listed): string => {
    const [path] = personalFiles(project, listed);
    if (!path) throw new Problem(`${listed.tip.id} is not one of your personal tips.`);
    return path;
  };
  pathIn(findTip(await loadCatalog(project), id));
  return changeStore(project, (catalog) => {
    ensureLocalFolder(project);
    return moveTipFile(pathIn(findTip(catalog, id)), project.local);
  });
}
