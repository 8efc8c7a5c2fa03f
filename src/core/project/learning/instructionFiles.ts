import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { linesToBlame, type InstructionLine } from '../../learning/instructions';
import { readIfPresent } from '../../system/files';
import { count } from '../../text/phrases';
import { sessionCount, type Tip } from '../../tips/tip';
import { BLOCK_END, BLOCK_START } from '../../transcripts/content';
import type { Project } from '../project';
import { isWithin, real } from '../repository';

export const INSTRUCTION_FILES = [
  'AGENTS.md',
  'AGENTS.override.md',
  'CLAUDE.md',
  'CLAUDE.local.md',
  '.claude/CLAUDE.md',
  'GEMINI.md',
  '.github/copilot-instructions.md',
  '.cursorrules',
  '.windsurfrules',
  '.clinerules',
];
export const INSTRUCTION_FOLDERS = ['.claude/rules', '.cursor/rules', '.github/instructions', '.clinerules'];
/** Agents cut their instructions far below this. */
const MAX_BYTES = 1024 * 1024;

export function readInstructions({ checkout: { top } }: Project): InstructionLine[] {
  const inFolders = INSTRUCTION_FOLDERS.map((name) => join(top, name))
    .filter((folder) => existsSync(folder) && statSync(folder).isDirectory())
    .flatMap((folder) =>
      readdirSync(folder)
        .filter((name) => /\.mdc?$/.test(name))
        .map((name) => join(folder, name)),
    );
  // CLAUDE.md is often a link to AGENTS.md. A link that leaves the project is not followed.
  const paths = new Set(
    [...INSTRUCTION_FILES.map((name) => join(top, name)), ...inFolders].filter(existsSync).map(real),
  );
  return [...paths]
    .filter((path) => isWithin(path, top) && statSync(path).isFile() && statSync(path).size <= MAX_BYTES)
    .flatMap((path) =>
      withoutOurBlock(readIfPresent(path) ?? '')
        .split(/\r?\n/)
        .map((text, i) => ({ path, line: i + 1, text })),
    );
}

/** Our own exported tips are not the project's instructions. The lines keep their numbers. */
function withoutOurBlock(text: string): string {
  const [start, end] = [text.indexOf(BLOCK_START), text.indexOf(BLOCK_END)];
  return start < 0 || end < start
    ? text
    : text.slice(0, start) + text.slice(start, end).replace(/[^\n]/g, '') + text.slice(end);
}

export interface Misleading extends InstructionLine {
  tipId: string;
  message: string;
}

/** Lines of the project's instruction files that lead agents into a repeated failure. */
export function misleadingInstructions(project: Project, tips: Tip[]): Misleading[] {
  const repeated = tips.filter(({ status, evidence }) => status === 'active' && evidence.length > 1);
  const lines = repeated.length ? readInstructions(project) : [];
  return repeated.flatMap((tip) => {
    const times = `${count(tip.evidence.length, 'time')} in ${count(sessionCount(tip.evidence), 'session')}`;
    return linesToBlame(tip, lines).map((line) => ({
      ...line,
      tipId: tip.id,
      message: `Following this line failed ${times}: ${tip.content}`,
    }));
  });
}
