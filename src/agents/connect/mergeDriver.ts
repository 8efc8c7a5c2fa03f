// Git's merge driver for tip files. It is set in the clone's own `.git`, since git takes no command from tracked files.
import { existsSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import type { Project } from '../../core/project/project';
import { isWithin } from '../../core/project/repository';
import { git } from '../../core/project/teams/git';
import { readIfPresent } from '../../core/system/files';
import { Problem } from '../../core/text/problem';
import { setInfoLine } from './gitFiles';
import { quoted, writeExecutable, type Runtime } from './launcher';

const DRIVER = 'trajectory-tips';
/** Git runs a driver through its own `sh` on Windows too. */
const forSh = (path: string): string => quoted(path.replaceAll(sep, '/'));
const scriptPath = ({ home }: Pick<Project, 'home'>): string => join(home, 'bin', `${DRIVER}-merge.sh`);
/** With the program gone, git's own merge leaves markers. A driver that merely failed would leave only our side. */
const AS_TEXT = 'git merge-file -L ours -L base -L theirs --diff3';

/** Only the script names Node and this release, so one write after an update serves every clone. */
function writeScript(project: Pick<Project, 'home'>, { node, bundles }: Runtime): void {
  const lines = [
    `node=${forSh(node)}`,
    `cli=${forSh(join(bundles, 'cli.js'))}`,
    '[ -x "$node" ] || node=node',
    '[ -f "$cli" ] && ELECTRON_RUN_AS_NODE=1 NODE_OPTIONS= exec "$node" "$cli" merge-driver "$@"',
    '',
  ];
  writeExecutable(scriptPath(project), lines.join('\n'));
}

/** Points the script at this release, if the one that it names has gone. */
export function followDriverUpdate(project: Pick<Project, 'home'>, runtime: Runtime): void {
  const cli = /^cli='(.*)'$/m.exec(readIfPresent(scriptPath(project)) ?? '')?.[1]?.replaceAll(`'\\''`, "'");
  if (cli && !existsSync(cli)) writeScript(project, runtime);
}

function attributeLines({ store, checkout }: Project): string[] {
  if (!checkout.common) throw new Problem(`${checkout.top} is not in a git repository, so there is nothing to set up.`);
  if (!isWithin(store, checkout.top)) throw new Problem(`The store, ${store}, is outside this repository.`);
  const folder = relative(checkout.top, store)
    .replaceAll(sep, '/')
    .replace(/[[\]*?\\]/g, '\\$&');
  return ['**/*.yaml', '**/*.yml', 'notes/*.md'].map(
    (files) => `${JSON.stringify(join('/', folder, files).replaceAll(sep, '/'))} merge=${DRIVER}`,
  );
}

/** Covers every branch and worktree of this clone, and changes no tracked file. */
export function installMergeDriver(project: Project, runtime: Runtime): void {
  const lines = attributeLines(project);
  writeScript(project, runtime);
  const script = forSh(scriptPath(project)).replaceAll('%', '%%');
  const settings = { name: 'Trajectory Tips', driver: `sh ${script} %O %A %B || ${AS_TEXT} %A %O %B` };
  for (const [name, value] of Object.entries(settings)) {
    if (
      git(project.checkout.top, project.machine.env, 'config', '--local', `merge.${DRIVER}.${name}`, value) ===
      undefined
    )
      throw new Problem(`"git config" failed in ${project.checkout.top}. Check that git is installed and works there.`);
  }
  for (const line of lines) setInfoLine(project, 'attributes', line, true);
}

export function removeMergeDriver(project: Project): void {
  for (const line of attributeLines(project)) setInfoLine(project, 'attributes', line, false);
  git(project.checkout.top, project.machine.env, 'config', '--local', '--remove-section', `merge.${DRIVER}`);
}
