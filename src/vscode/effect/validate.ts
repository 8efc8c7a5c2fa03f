import * as vscode from 'vscode';
import { oneLine } from '../../core/text/phrases';
import { registerTrustedCommands } from '../commands';
import {} from '../learning';
import { inform, withoutIcons } from '../messages';
import type { Projects } from '../projects';
import type { TipNode } from '../tips/tree';
import { withProgress } from '../progress';
import { pick } from '../questions';
import { openTip } from '../tips/open';

const ICONS = { fail: 'error', unknown: 'question', pass: 'pass' };

export function registerValidate(context: vscode.ExtensionContext, projects: Projects): void {
  const { core } = projects;
  registerTrustedCommands(context, {
    async validate(node?: TipNode) {
      const one = node?.kind === 'tip' ? node : undefined;
      const { project } = one?.open ?? (await projects.choose());
      const { results, summary } = await withProgress('Checking tips against their transcripts', (progress) =>
        core.run('validate', [project, one ? [one.row.id] : []], progress),
      );
      const fails = ({ checks }: (typeof results)[number]): number =>
        Number(checks.some(({ result }) => result === 'fail'));
      const items = results
        .filter(({ checks }) => checks.length)
        .sort((a, b) => fails(b) - fails(a))
        .flatMap(({ id, content, checks }) => [
          { id, label: withoutIcons(oneLine(content.replaceAll('`', ''), 100)) },
          ...checks.map(({ name, result, detail }) => ({
            id,
            label: `\u2003$(${ICONS[result]}) ${name}: ${result}`,
            description: withoutIcons(detail),
          })),
        ]);
      if (!items.length) return inform(summary);
      const picked = await pick(items, { title: summary });
      await openTip(core, project, picked.id);
    },
  });
}
