import { structuredPatch } from 'diff';
import { connect, planConnection, type Plan } from '../../agents/connect/connect';
import { rebuildPlaybook } from '../../core/project/delivery/compile';
import { EXPERIMENT_OFFER } from '../../core/project/effect/experiment';
import { readSettings, writeSettings } from '../../core/project/settings';
import { redact } from '../../core/text/redact';
import { agrees, confirm } from '../input';
import { print, shortPath } from '../output';
import { here, wholeNumber } from '../store';

/** With no lines of context: the user's own settings can hold keys. */
function changeLines({ before = '', after, installation: { file } }: Plan): string[] {
  const { hunks } = structuredPatch('', '', before, after, '', '', { context: 0 });
  return [
    `${before ? 'Changes to' : 'New file'} ${shortPath(file)}:`,
    ...hunks.flatMap(({ lines }) => lines.map((line) => (line.includes('tips-hook') ? line : redact(line)))),
  ];
}

export async function run(
  agent: string,
  options: { yes?: boolean; dryRun?: boolean; sessionTokens?: string },
): Promise<void> {
  const project = here();
  const sessionTokens =
    options.sessionTokens === undefined ? undefined : wholeNumber('--session-tokens', options.sessionTokens);
  const plan = await planConnection(project, agent);
  const changes = plan.after !== plan.before;
  print(
    ...(changes ? changeLines(plan) : [`${shortPath(plan.installation.file)} already has the hooks.`]),
    ...plan.notes,
  );
  if (options.dryRun) return;
  const agreed = options.yes || !changes || (await agrees(`Connect ${plan.title}?`));
  if (!agreed) return;
  await connect(project, agent);
  if (sessionTokens !== undefined) writeSettings(project, { sessionTokens });
  const offers = changes && !readSettings(project).experiments;
  const experiments = offers && !options.yes && (await confirm(`${EXPERIMENT_OFFER} Turn them on?`));
  if (experiments) writeSettings(project, { experiments });
  await rebuildPlaybook(project);
  print(
    `${plan.title} is connected. ${plan.approval}`,
    '"tips doctor" shows whether tips arrive.',
    offers && options.yes && `${EXPERIMENT_OFFER} To start: tips experiment on`,
  );
}
