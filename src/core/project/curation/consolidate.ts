// Merging tips that say the same, in a way that can be undone.
import { dirname } from 'node:path';
import type { Merge } from '../../evidence/ledger';
import { codeSpans } from '../../learning/model/grounding';
import { mergeQuestion } from '../../learning/model/questions';
import { ModelProblem } from '../../models/chat';
import { askFor } from '../../models/structured';
import { uniqueBy } from '../../text/collections';
import { oneLine, printable } from '../../text/phrases';
import { Problem } from '../../text/problem';
import { redact } from '../../text/redact';
import { sumEffectiveness } from '../../tips/effectiveness';
import { archiveOf, type Rewrite } from '../../tips/files';
import { riskOf } from '../../tips/risk';
import { namedTallies, talliesOf } from '../../tips/tallies';
import { contentKey, mergeEvidence, PRIORITIES, wordingHash, type Tip } from '../../tips/tip';
import { readArchive } from '../store/archive';
import { changeStore, findTip, loadCatalog, type Listed } from '../store/catalog';
import { findDuplicates } from './duplicates';
import type { Models } from '../models/models';
import type { Project } from '../project';
import { isWithin } from '../repository';
import { metered } from '../models/spend';
import { clash } from '../teams/kinship';
import { nameList, namesOf, teamTip, type TeamTip } from '../teams/teamTip';
import { rewriteTogether } from '../store/unfinished';

export interface Cluster {
  /** The tip as it will be. It keeps the id of the first member. */
  canonical: Tip;
  /** The survivor included. */
  merged_ids: string[];
  contents: string[];
}

export interface Consolidation {
  clusters: Cluster[];
  warnings: string[];
}

function merged([first, ...others]: [Tip, ...Tip[]], content: string): Tip {
  const tips = [first, ...others];
  const text = (field: 'purpose' | 'trigger' | 'negative_example'): string =>
    tips.map((tip) => tip[field]).find(Boolean) ?? '';
  return {
    ...first,
    content,
    priority: PRIORITIES.find((level) => tips.some(({ priority }) => priority === level)) ?? first.priority,
    purpose: text('purpose'),
    trigger: text('trigger'),
    negative_example: text('negative_example'),
    steps: uniqueBy(
      tips.flatMap(({ steps }) => steps),
      contentKey,
    ),
    tags: [...new Set(tips.flatMap(({ tags }) => tags))],
    evidence: mergeEvidence(...tips.map(({ evidence }) => evidence)),
    effectiveness: sumEffectiveness(tips.map(({ effectiveness }) => effectiveness)),
  };
}

/** What would be merged. No tip is changed. */
export async function previewConsolidation(
  project: Project,
  models: Models,
  threshold?: number,
): Promise<Consolidation> {
  const {
    groups: alike,
    conflicts,
    warnings,
  } = await findDuplicates(
    project,
    // A personal tip serves other projects too, so it neither takes in this one's tips nor gives way to them.
    (await loadCatalog(project)).tips.filter(
      ({ files }) => !files.some(({ path }) => isWithin(path, project.personal)),
    ),
    models,
    threshold,
  );
  // Likeness passes over small words, and finds "turn it on" and "turn it off" the same.
  const groups = alike.flatMap(([first, ...others]) => {
    const opposed = others.filter(({ tip }) => clash(first.tip, tip));
    conflicts.push(...opposed.map((other): [Listed, Listed] => [first, other]));
    return opposed.length < others.length ? [[first, ...others.filter((other) => !opposed.includes(other))]] : [];
  });
  warnings.push(
    ...conflicts.map(
      ([a, b]) =>
        `${a.tip.id} and ${b.tip.id} contradict each other, so they were not merged: "${oneLine(a.tip.content, 80)}" against "${oneLine(b.tip.content, 80)}"`,
    ),
  );
  const clusters: Cluster[] = [];
  let open = models.chat;
  for (const group of groups) {
    const tips = group.map(({ filed }) => filed) as [Tip, ...Tip[]];
    const contents = tips.map(({ content }) => content);
    // The fullest wording keeps the most.
    let content = contents.reduce((best, each) => (contentKey(each).length > contentKey(best).length ? each : best));
    try {
      if (open && new Set(contents.map(contentKey)).size > 1) {
        const reply = await askFor(metered(project, await open()), mergeQuestion(contents));
        const worded = oneLine(redact(printable(reply.content)), 600);
        const faithful =
          worded.length >= 10 &&
          !riskOf({ ...tips[0], content: worded }) &&
          codeSpans(worded).every((span) => contents.join('\n').includes(span));
        if (faithful) content = worded;
      }
    } catch (error) {
      if (!(error instanceof ModelProblem)) throw error;
      warnings.push(`The model's wording was not used. ${error.message}`);
      if (!error.thisReplyOnly) open = undefined;
    }
    clusters.push({ canonical: merged(tips, content), merged_ids: tips.map(({ id }) => id), contents });
  }
  return { clusters, warnings };
}

/** Every original goes to the archive, the survivor's too. Gives how many tips were merged away. */
export async function applyConsolidation(project: Project, clusters: Cluster[]): Promise<number> {
  if (!clusters.length) return 0;
  return changeStore(project, async (catalog) => {
    const now = new Date();
    const groups = clusters.map(({ merged_ids }) => merged_ids.map((id) => findTip(catalog, id)));
    if (groups.some((group, i) => group.some(({ tip }, j) => tip.content !== clusters[i]?.contents[j])))
      throw new Problem('A tip has changed since the preview. Nothing was merged.');
    const results = groups.map((group, i) =>
      merged(group.map(({ filed }) => filed) as [Tip, ...Tip[]], clusters[i]?.canonical.content ?? ''),
    );
    const merges = groups.map((group, i): Merge => ({
      ids: group.map(({ tip }) => tip.id),
      status: group[0]?.files[0].summary.status ?? 'active',
      wording: wordingHash(results[i] as Tip),
    }));
    const rewrites = groups.flatMap((group, i): Rewrite[] => {
      const { id, content, priority, purpose, trigger, negative_example, steps, tags, evidence, effectiveness } =
        results[i] as Tip;
      const [survivor = '', ...others] = group.flatMap(({ files }) => files.map(({ path }) => path));
      const archived = (path: string): Rewrite => ({
        path,
        to: archiveOf(path),
        change: () => ({ status: 'superseded', superseded_by: id }),
      });
      const change = (): Partial<Tip> => ({
        ...{ content, priority, purpose, trigger, negative_example, steps, tags, effectiveness },
        updated: now.toISOString(),
        ...(evidence.length && { evidence }),
      });
      return [{ ...archived(survivor), copy: true }, { path: survivor, change }, ...others.map(archived)];
    });
    await rewriteTogether(project, { type: 'merged', merges }, rewrites);
    return groups.flat().length - groups.length;
  });
}

/** Undoes the latest consolidation. Feedback and edits made since stay with the survivor. Gives how many tips came back. */
export async function undoConsolidation(project: Project): Promise<number> {
  if (!(await loadCatalog(project)).ledger.merges.length) throw new Problem('There is no consolidation to undo.');
  return changeStore(project, async (catalog) => {
    const archive = await readArchive(project);
    const [rewrites, copies]: [Rewrite[], string[]] = [[], []];
    for (const { ids, status, wording } of catalog.ledger.merges.at(-1) ?? []) {
      const [id] = ids;
      const originals = archive.filter(({ tip }) => tip.superseded_by === id && ids.includes(tip.id));
      const others = originals.filter(({ tip }) => tip.id !== id);
      // A survivor of several merges has a copy from each, and the latest has the most in it.
      const own = originals
        .filter(({ tip }) => tip.id === id)
        .sort((a, b) => (a.tip.updated ?? '').localeCompare(b.tip.updated ?? ''))
        .at(-1);
      const survivor = catalog.tips.find(({ summary }) => summary.id === id);
      for (const { path } of others)
        rewrites.push({ path, to: dirname(dirname(path)), change: () => ({ status, superseded_by: undefined }) });
      if (!survivor || !own) continue;
      const parted = others.map(({ tip }) => tip);
      rewrites.push({
        path: survivor.path,
        change: (tip) => unmerged(tip, own.tip, parted, wordingHash(tip) === wording),
      });
      copies.push(own.path);
    }
    await rewriteTogether(project, { type: 'unmerged' }, rewrites, copies);
    return rewrites.length - copies.length;
  });
}

function unmerged(now: Tip, before: Tip, others: Tip[], unedited: boolean): Partial<TeamTip> {
  const { content, priority, purpose, trigger, negative_example, steps, tags } = before;
  const theirs = sumEffectiveness(others.map(({ effectiveness }) => effectiveness));
  const less = (field: 'applied_count' | 'success_count' | 'irrelevant_count'): number =>
    Math.max(0, (now.effectiveness[field] ?? 0) - (theirs[field] ?? 0));
  const foreign = new Set(others.flatMap(({ evidence }) => evidence.map(({ id }) => id)));
  // A merge with another store may have named the others here since. They stand by themselves again.
  const [team, parted] = [teamTip(now), others.map(teamTip)];
  const names = new Set(parted.flatMap((other) => [...namesOf(other), ...talliesOf(other).keys()]));
  const tallies = [...namedTallies(team)].filter(([name]) => !names.has(name));
  return {
    aliases: nameList(team.aliases?.filter((name) => !names.has(name)) ?? []),
    tallies: tallies.length ? Object.fromEntries(tallies) : undefined,
    ...(unedited && { content, priority, purpose, trigger, negative_example, steps, tags }),
    ...(now.evidence.length && {
      evidence: mergeEvidence(
        before.evidence,
        now.evidence.filter(({ id }) => !foreign.has(id)),
      ),
    }),
    effectiveness: {
      ...now.effectiveness,
      applied_count: less('applied_count'),
      success_count: less('success_count'),
      irrelevant_count: less('irrelevant_count') || undefined,
    },
  };
}
