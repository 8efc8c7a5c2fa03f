// What the views show, cut down to what they need: whatever crosses to the extension host costs it time.
import { findTip, loadCatalog, type Catalog, type FileFault, type Listed } from '../../core/project/store/catalog';
import { loadHistory } from '../../core/project/sessions/history';
import { misleadingInstructions, type Misleading } from '../../core/project/learning/instructionFiles';
import { outdatedCheck } from '../../core/project/store/outdated';
import type { Project } from '../../core/project/project';
import { real } from '../../core/project/repository';
import {
  failuresIn,
  listSessions,
  type RecurringFailure,
  type SessionSummary,
} from '../../core/project/sessions/sessions';
import { rank } from '../../core/recall/rank';
import { hashOf } from '../../core/text/hash';
import { isUnder, withinProject } from '../../core/text/paths';
import { oneLine } from '../../core/text/phrases';
import { confidenceOf } from '../../core/tips/confidence';
import { pathsOf } from '../../core/tips/citations';
import { badgeOf, type Badge } from '../../core/tips/effectiveness';
import { describeScope } from '../../core/tips/scope';
import { PRIORITIES, sessionCount, type Status } from '../../core/tips/tip';
import { filterTips } from '../../core/project/recall/recall';

export interface TipRow {
  id: string;
  label: string;
  category: string;
  priority: string;
  domain: string;
  subtask: string;
  /** What it cites that is gone. */
  gone?: string;
  status: Status;
  badge: Badge;
  shared: boolean;
  guard?: boolean;
  personal: boolean;
  /** The platforms and agents that it is limited to. */
  scope: string;
  sessions: number;
}

export interface Overview {
  /** Changes whenever anything here does. */
  version: string;
  /** Most important first. */
  rows: TipRow[];
  faults: FileFault[];
  misleading: Misleading[];
}

const shown = new Map<string, Catalog>();

/** The tips as the tree shows them. A keystroke can't wait for ten thousand files to be checked again. */
export async function shownCatalog(project: Project): Promise<Catalog> {
  return shown.get(project.store) ?? loadCatalog(project);
}

function rowOf({ tip, shared, personal, summary }: Listed): TipRow {
  const { id, category, priority, domain, status, guard } = tip;
  const label = oneLine(tip.content.replaceAll('`', ''), 160);
  return {
    id,
    label,
    category,
    priority,
    domain,
    subtask: summary.subtask ?? 'other',
    status,
    shared,
    guard,
    personal,
    scope: describeScope(tip),
    badge: badgeOf(tip, new Date()),
    sessions: sessionCount(tip.evidence),
  };
}

function byImportance(tips: Listed[]): Listed[] {
  const level = ({ tip }: Listed): number => (PRIORITIES as readonly string[]).indexOf(tip.priority) >>> 0;
  // Held tips are reviewed in the order of how far they can be believed.
  const now = new Date();
  const held = new Map(
    tips.filter(({ summary }) => summary.status === 'held').map((each) => [each, confidenceOf(each.tip, now).score]),
  );
  return tips.toSorted(
    (a, b) =>
      (held.get(b) ?? 0) - (held.get(a) ?? 0) || level(a) - level(b) || b.tip.evidence.length - a.tip.evidence.length,
  );
}

/** Undefined when it would be the same as the version that the caller has. */
export async function overview(project: Project, known?: string): Promise<Overview | undefined> {
  const catalog = await loadCatalog(project);
  shown.set(project.store, catalog);
  const lost = outdatedCheck(project);
  const content = {
    rows: byImportance(catalog.tips).map((listed) => ({ ...rowOf(listed), gone: lost(listed.summary.cites) })),
    faults: catalog.faults,
    misleading: misleadingInstructions(
      project,
      catalog.tips.map(({ tip }) => tip),
    ),
  };
  const version = hashOf(
    JSON.stringify(content),
    ...catalog.tips.map(({ files, tip }) => `${files[0].stamp} ${tip.evidence.length} ${JSON.stringify(tip.standing)}`),
  );
  return version === known ? undefined : { version, ...content };
}

const SINCE = /(?<!\S)since:(\S*)/;

/** For a person who is browsing: held tips too, and any that hold the very letters typed so far. */
export async function browse(project: Project, typed: string, limit = Infinity): Promise<TipRow[]> {
  const [, date] = SINCE.exec(typed) ?? [];
  const text = typed.replace(SINCE, '');
  // Half a date is on its way to being a whole one.
  const since = date && /^\d{4}-\d\d-\d\d$/.test(date) && Date.parse(date) ? date : undefined;
  const tips = filterTips((await shownCatalog(project)).tips, { since });
  const words = text.toLowerCase().split(/\s+/).filter(Boolean);
  const spells = ({ tip }: Listed): boolean => {
    const all = [
      tip.id,
      tip.domain,
      tip.category,
      tip.content,
      tip.trigger,
      tip.negative_example,
      ...tip.steps,
      ...tip.tags,
    ]
      .join('\n')
      .toLowerCase();
    return words.every((word) => all.includes(word));
  };
  const ranked = rank({ task: text }, tips, new Date()).map(({ found }) => found);
  const seen = new Set(ranked.map(({ tip }) => tip.id));
  const rest =
    ranked.length >= limit ? [] : byImportance(tips.filter((listed) => !seen.has(listed.tip.id) && spells(listed)));
  return [...ranked, ...rest].slice(0, limit).map(rowOf);
}

/** The tips in use that cite this file, or a folder that it is in. */
export async function tipsAbout(project: Project, file: string): Promise<TipRow[]> {
  const path = withinProject(real(file), project.checkout.top) ?? '';
  const about = ({ tip, summary }: Listed): boolean =>
    summary.status === 'active' && pathsOf(tip, summary.cites).some((cited) => isUnder(path, cited));
  return byImportance((await shownCatalog(project)).tips.filter(about)).map(rowOf);
}

export type TipDetails = Pick<Listed, 'tip' | 'path' | 'shared'>;

export async function tipDetails(project: Project, id: string): Promise<TipDetails> {
  const { tip, path, shared } = findTip(await loadCatalog(project), id);
  return { tip, path, shared };
}

export interface SessionsOverview {
  sessions: SessionSummary[];
  /** How many were left out. */
  older: number;
  failures: RecurringFailure[];
}

const LISTED_FAILURES = 10;

export async function sessionsOverview(project: Project, limit = Infinity): Promise<SessionsOverview> {
  const history = loadHistory(project);
  const { tips } = await shownCatalog(project);
  const all = listSessions(
    history,
    tips.filter(({ summary }) => summary.sessions).map(({ tip }) => tip),
  );
  const sessions = all.slice(0, limit);
  return { sessions, older: all.length - sessions.length, failures: failuresIn(history).slice(0, LISTED_FAILURES) };
}
