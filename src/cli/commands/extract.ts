import { readFileSync } from 'node:fs';
import type { Project } from '../../core/project/project';
import { Problem } from '../../core/text/problem';
import type { Input } from '../../core/transcripts/source';
import { inputFrom } from '../input';
import { learnFrom, summaryLines, tipLines, warnOfModelFault, type LearnFlags } from '../learning';
import { print, printJson, shortPath, warn } from '../output';
import { here, modelsFor, tipText } from '../store';

type Options = LearnFlags & { json?: boolean; prompt?: boolean; reply?: string };

export async function run(file: string, options: Options): Promise<void> {
  const project = here();
  const input = await inputFrom(file);
  if (options.prompt) return printPrompt(project, input, options);
  const report = await learnFrom(
    project,
    [input],
    { ...options, model: options.model && !options.reply },
    { again: true },
  );
  const [unreadable] = report.unreadable;
  if (unreadable) throw new Problem(`${shortPath(unreadable.name)}: ${unreadable.cause}.`);
  if (options.reply) {
    const [{ learnFromReply }, { addSaved }] = await Promise.all([
      import('../../core/project/learning/modelLearning'),
      import('../../core/project/learning/saveLessons'),
    ]);
    const reply = await inputFrom(options.reply);
    const text = typeof reply === 'string' ? readFileSync(reply, 'utf8') : reply.text;
    addSaved(report, await learnFromReply(project, input, text, { ...options, models: modelsFor(project, options) }));
  }
  warnOfModelFault(report);
  if (options.json) return printJson(report);
  print(
    `Outcome: ${report.outcome}`,
    `Extracted ${report.created.length} tip(s)`,
    ...report.created.map((tip) => tipText(tip)),
    ...summaryLines(project, report, tipLines({ ...report, created: [] })),
    options.dryRun && 'This was a dry run: nothing was saved.',
  );
}

async function printPrompt(project: Project, input: Input, { section }: Options): Promise<void> {
  const { extractionPrompt } = await import('../../core/project/learning/modelLearning');
  print(await extractionPrompt(project, input, section));
  warn('Paste this into any chat, save its reply, and run the same command with --reply FILE in place of --prompt.');
}
