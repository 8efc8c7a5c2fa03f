import * as vscode from 'vscode';
import { count } from '../../core/text/phrases';
import { openAt, registerTrustedCommands, settings } from '../commands';
import { inform, mention, warn, withoutIcons } from '../messages';
import type { Projects } from '../projects';
import { pick, pickMany } from '../questions';

/** The most important ones. A rule file has room for far fewer. */
const OFFERED = 200;

export function registerRuleFiles(context: vscode.ExtensionContext, projects: Projects): void {
  const { core } = projects;
  const pickTarget = async (title: string): Promise<string> => {
    const items = Object.entries(await core.call('ruleFiles')).map(([target, { file, readBy }]) => ({
      target,
      label: file,
      detail: `Read by ${readBy}`,
    }));
    const picked = await pick(items, { title });
    return picked.target;
  };

  registerTrustedCommands(context, {
    async exportRules() {
      const { project, uri, overview } = await projects.choose();
      const suggested = await core.call('suggestedTips', project);
      const place = (id: string): number => suggested.indexOf(id) >>> 0;
      const items = (overview?.rows ?? [])
        .filter(({ status, gone }) => status === 'active' && !gone)
        .sort((a, b) => place(a.id) - place(b.id))
        .slice(0, OFFERED)
        .map(({ id, label }) => ({ id, label: withoutIcons(label), picked: suggested.includes(id) }));
      if (!items.length) return inform('There is no tip to export.');
      const target = await pickTarget('Export Tips to a Rule File');
      const budget = settings(uri).get('ruleFileTokens', 500);
      const picked = await pickMany(items, {
        title: `Export Tips: at most ${count(budget, 'token')}`,
        placeHolder: 'Agents read these in every session, so few is best',
      });
      if (!picked.length) return;
      const ids = picked.map(({ id }) => id);
      const { path, tips, left, tokens, warning } = await core.call('exportRules', project, target, { ids, budget });
      await openAt(path);
      mention(`Exported ${count(tips.length, 'tip')} (${count(tokens, 'token')})`);
      if (left.length || warning)
        warn(
          [left.length && `${count(left.length, 'tip')} did not fit the budget.`, warning].filter(Boolean).join(' '),
        );
    },

    async removeRules() {
      const { project } = await projects.choose();
      const { path } = await core.call('exportRules', project, await pickTarget('Remove Exported Tips'), {
        remove: true,
      });
      mention(`${vscode.workspace.asRelativePath(path)} holds no tips now`);
    },
  });
}
