import * as vscode from 'vscode';
import type { Failure } from '../../core/learning/observe';
import { describeFailure } from '../../core/project/learning/describe';
import { count } from '../../core/text/phrases';
import type { Draft, Evidence } from '../../core/tips/tip';
import { openAt, registerTrustedCommands } from '../commands';
import { inform, withoutIcons } from '../messages';
import type { OpenProject, Projects } from '../projects';
import { selectedText } from '../search';
import { ask, pick } from '../questions';

export function registerNewTip(context: vscode.ExtensionContext, projects: Projects): void {
  const { core } = projects;

  /** The rest of the fields are filled in where they live, in the file. */
  const write = async (open: OpenProject, start: Draft, evidence: Evidence[]): Promise<void> => {
    const validateInput = (text: string): string | undefined => (text.trim() ? undefined : 'A tip needs some text.');
    const content = await ask('New Tip (1/2)', 'What should an agent know? One or two sentences.', {
      value: start.content,
      validateInput,
    });
    const step = await ask('New Tip (2/2)', 'What should it do? You can leave this empty.');
    const { path } = await core.call(
      'addTip',
      open.project,
      { ...start, content, steps: step ? [step] : [] },
      evidence,
    );
    await projects.refresh(open);
    await openAt(path);
  };

  const pickFailure = async (open: OpenProject): Promise<Failure | undefined> => {
    const { failures } = await core.call('sessionsOverview', open.project);
    if (!failures.length) return void inform('No session that has been read shows a failure.');
    const items = failures.map((failure) => ({
      failure,
      label: withoutIcons(describeFailure(failure)),
      detail: `${count(failure.count, 'time')} in ${count(failure.sessions, 'session')}`,
    }));
    return (await pick(items, { title: 'New Tip from a Failure' })).failure;
  };

  registerTrustedCommands(context, {
    newTip: async () => write(await projects.chooseOwn(), { content: selectedText() }, []),
    async newTipFromFailure(given?: { open: OpenProject; failure?: Failure }) {
      const open = given?.open ?? (await projects.chooseOwn());
      const failure = given?.failure ?? (await pickFailure(open));
      if (failure) await write(open, await core.call('draftFromFailure', failure), [failure.evidence]);
    },
  });
}
