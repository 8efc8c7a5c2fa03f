// Commands about the store as a whole.
import * as vscode from 'vscode';
import { count, oneLine } from '../core/text/phrases';
import { openAt, registerCommands, registerTrustedCommands, runCommand, settings } from './commands';
import {} from './learning';
import { inform, log, mention, withoutIcons } from './messages';
import type { OpenProject, Projects } from './projects';
import { withProgress } from './progress';
import { pick, pickMany, FROM_WALKTHROUGH, pickFolders } from './questions';
import { openTip } from './tips/open';

const SHOWN_PER_SECTION = 50;

export function registerUpkeep(context: vscode.ExtensionContext, projects: Projects): void {
  const { core } = projects;

  const undo = async (open: OpenProject): Promise<void> => {
    mention(`Brought back ${count(await core.call('undoConsolidation', open.project), 'tip')}`);
    await projects.refresh(open);
  };

  registerCommands(context, {
    async health() {
      const { project } = await projects.choose();
      const { total, withFeedback, duplicates, findings } = await core.call('health', project);
      const items = findings.flatMap(([title, some]) => [
        { label: title, kind: vscode.QuickPickItemKind.Separator, about: '' },
        ...some.slice(0, SHOWN_PER_SECTION).map(({ about, text }) => ({ label: withoutIcons(oneLine(text)), about })),
      ]);
      const merge = { label: `$(git-merge) Consolidate ${count(duplicates, 'duplicate')}…`, about: '' };
      const title = `${count(total, 'tip')}, ${withFeedback} with feedback`;
      if (!items.length && !duplicates) return inform(`${title}. Nothing needs attention.`);
      const { about } = await pick([...(duplicates ? [merge] : []), ...items], { title });
      if (about === '') await runCommand('consolidate');
      else if (typeof about === 'string') await openTip(core, project, about);
      else await openAt(about.path, about.line);
    },
  });

  registerTrustedCommands(context, {
    async consolidate() {
      const open = await projects.choose();
      const { clusters, warnings } = await withProgress('Looking for duplicates', (progress) =>
        core.run(
          'previewConsolidation',
          [open.project, settings(open.uri).get<number>('consolidateThreshold')],
          progress,
        ),
      );
      for (const warning of warnings) log.warn(warning);
      if (!clusters.length) return inform(['No two tips say the same.', ...warnings.slice(0, 1)].join(' '));
      const items = clusters.map((cluster) => ({
        cluster,
        picked: true,
        label: withoutIcons(oneLine(cluster.canonical.content)),
        detail: withoutIcons(oneLine(`From: ${cluster.contents.join(' + ')}`)),
      }));
      const picked = await pickMany(items, {
        title: 'Consolidate Tips',
        placeHolder: 'Each ticked group becomes one tip. The originals are archived.',
      });
      if (!picked.length) return;
      const archived = await core.call(
        'applyConsolidation',
        open.project,
        picked.map(({ cluster }) => cluster),
      );
      await projects.refresh(open);
      inform(
        [`Merged ${count(archived + picked.length, 'tip')} into ${picked.length}.`, ...warnings.slice(0, 1)].join(' '),
        { Undo: () => undo(open) },
      );
    },
    undoConsolidation: async () => undo(await projects.choose()),

    async seed() {
      const open = await projects.chooseOwn();
      const items = [
        { label: 'The starter tips', own: true },
        { label: 'The tips in a folder…', own: false },
      ];
      const { own } = await pick(items, { title: 'Add Starter Tips', ...FROM_WALKTHROUGH });
      const [folder = ''] = own ? [context.asAbsolutePath('media/starter-tips')] : await pickFolders();
      const { seeded, faults } = await core.call('seed', open.project, folder);
      for (const { path, line, message } of faults) log.warn(`${path}:${line}: ${message}`);
      await projects.refresh(open);
      mention(seeded ? `Added ${count(seeded, 'tip')}` : 'The project already has those tips');
    },

    async reindex() {
      const open = await projects.choose();
      const { total, embedded } = await withProgress('Indexing tips', (progress) =>
        core.run('reindex', [open.project], progress),
      );
      await projects.refresh(open);
      if (embedded) mention(`Indexed ${count(total, 'tip')} by words and meaning`);
      else
        inform(`Indexed ${count(total, 'tip')} by their words.`, {
          'Search by Meaning Too': () => runCommand('downloadModel'),
        });
    },
  });
}
