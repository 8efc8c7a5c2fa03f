// Tips as a file of instructions, for an agent with neither hooks nor MCP.
import { existsSync, mkdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { recordExport } from '../core/evidence/deliveries';
import { findTip, loadCatalog } from '../core/project/store/catalog';
import type { Project } from '../core/project/project';
import { standingBlock } from '../core/project/recall/standingBlock';
import { real, staysWithin } from '../core/project/repository';
import { readUtf8, writeAtomically } from '../core/system/files';
import { count, listOf } from '../core/text/phrases';
import { causeOf, Problem } from '../core/text/problem';
import { BLOCK_END, BLOCK_START } from '../core/transcripts/content';
import { CLIENTS } from './clients';

const PURPOSE = 'Mistakes that coding agents have made in this project, and what to do instead.';

/** `opening` starts a new file. */
export const RULE_FILES = {
  agents: { file: 'AGENTS.md', opening: '', readBy: 'Codex, Cursor, Copilot; Claude Code where there is no CLAUDE.md' },
  claude: { file: '.claude/rules/trajectory-tips.md', opening: '', readBy: 'Claude Code' },
  copilot: {
    file: '.github/instructions/trajectory-tips.instructions.md',
    opening: `---\ndescription: ${PURPOSE}\napplyTo: '**'\n---\n`,
    readBy: 'Copilot',
  },
  cursor: {
    file: '.cursor/rules/trajectory-tips.mdc',
    opening: `---\ndescription: ${PURPOSE}\nalwaysApply: true\n---\n`,
    readBy: 'Cursor',
  },
  skill: skillIn('.agents', 'Codex, Gemini CLI, Cursor and Copilot, when they choose to'),
  'claude-skill': skillIn('.claude', 'Claude Code, when it chooses to'),
};

/** Codex shows the model only a skill's name, so the name says when to use it. */
function skillIn(root: string, readBy: string): { file: string; opening: string; readBy: string } {
  const name = 'read-before-running-project-commands';
  const description = `${PURPOSE} Use before running shell commands here, and after one fails.`;
  return {
    file: `${root}/skills/${name}/SKILL.md`,
    opening: `---\nname: ${name}\ndescription: ${description}\n---\n`,
    readBy,
  };
}

/** One rule file is often a link to another. In a script, the commands that tips quote would be run. */
const INSTRUCTIONS = /\.(?:mdc?|\w*rules)$/i;

const RULES_BUDGET = 500;
/** Codex reads no further into AGENTS.md. */
const CODEX_LIMIT = 32 * 1024;

export interface RuleExport {
  path: string;
  /** The ids of the tips that are in the block, and of the chosen ones that did not fit. */
  tips: string[];
  left: string[];
  tokens: number;
  block: string;
  warning?: string;
}

export interface ExportOptions {
  /** By default, the tips likeliest to be needed. */
  ids?: string[];
  budget?: number;
  dryRun?: boolean;
  /** Takes the block out. */
  remove?: boolean;
}

export async function exportRules(project: Project, target: string, options: ExportOptions): Promise<RuleExport> {
  const { ids = [], budget = RULES_BUDGET, dryRun, remove } = options;
  const [, kind] = Object.entries(RULE_FILES).find(([name, { file }]) => [name, file].includes(target)) ?? [];
  if (!kind) throw new Problem(`The target must be ${listOf(Object.keys(RULE_FILES), 'or')}; found "${target}".`);
  const path = real(join(project.checkout.top, kind.file));
  if (!staysWithin(path, project.checkout.top))
    throw new Problem(`${kind.file} is a link that leaves the project, so it was left alone.`);
  if (!INSTRUCTIONS.test(path))
    throw new Problem(`${kind.file} is a link to ${path}, which is no file of instructions, so it was left alone.`);
  const catalog = await loadCatalog(project);
  const chosen = ids.map((id) => findTip(catalog, id));
  const { text, ...contents } = remove
    ? { text: '', tips: [], left: [], tokens: 0 }
    : await standingBlock(project, catalog, chosen, budget);
  if (!text && !remove)
    throw new Problem(
      contents.left.length ? `No tip fits in ${count(budget, 'token')}.` : 'There is no tip to export.',
    );
  const block = text && `${BLOCK_START}\n${text}${BLOCK_END}`;
  const after = withBlock(path, kind.opening, block);
  if (!dryRun && after === undefined) rmSync(path, { force: true });
  else if (!dryRun && after !== undefined) {
    mkdirSync(dirname(path), { recursive: true });
    writeAtomically(path, after);
  }
  if (!dryRun) {
    const tips = contents.tips.map((id) => findTip(catalog, id).summary.fingerprint);
    recordExport(project.state, {
      at: new Date().toISOString(),
      file: kind.file,
      readers: readersOf(project, kind),
      tips,
    });
  }
  const cut = kind.file === 'AGENTS.md' && Buffer.byteLength(after ?? '') > CODEX_LIMIT;
  return {
    path,
    block,
    ...contents,
    warning: cut ? 'Codex reads only the first 32 KB of this file. Move the block up.' : undefined,
  };
}

/** A skill is read only by choice, and then shows in the transcript. */
function readersOf({ checkout }: Project, { file, readBy }: (typeof RULE_FILES)['agents']): string[] {
  const hidden =
    file === 'AGENTS.md' && ['CLAUDE.md', 'CLAUDE.local.md'].some((name) => existsSync(join(checkout.top, name)));
  const named = CLIENTS.map(({ title }) => title).filter((title) => readBy.includes(title));
  return file.endsWith('SKILL.md') ? [] : named.filter((title) => !(hidden && title === 'Claude Code'));
}

/** The file with this block, or with none. Undefined where nothing of the user's would be left in it. */
function withBlock(path: string, opening: string, block: string): string | undefined {
  const refuse = (cause: string): never => {
    throw new Problem(`${path} was left alone: ${cause}.`);
  };
  let text = opening;
  try {
    if (existsSync(path)) text = readUtf8(path, { keepMark: true });
  } catch (error) {
    refuse(causeOf(error));
  }
  const newline = text.includes('\r\n') ? '\r\n' : '\n';
  const ours = block.replaceAll('\n', newline);
  const [start, end] = [text.indexOf(BLOCK_START), text.indexOf(BLOCK_END)];
  if (start < 0 && end < 0)
    return ours ? `${text}${text && newline}${ours}${newline}` : existsSync(path) ? text : undefined;
  if (start < 0 || end < start || text.lastIndexOf(BLOCK_START) !== start || text.lastIndexOf(BLOCK_END) !== end)
    refuse(`it must have one ${BLOCK_START}, and after it one ${BLOCK_END}`);
  const [head, tail] = [text.slice(0, start), text.slice(end + BLOCK_END.length)];
  if (ours) return head + ours + tail;
  const rest = head.replace(/\r?\n$/, '') + tail.replace(/^\r?\n/, '');
  return rest === opening ? undefined : rest;
}
