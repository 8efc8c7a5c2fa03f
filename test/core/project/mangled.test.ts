// Whatever is in the store, or in our own files about it, each use gives a result or a message.
import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { checkForAgent, findForAgent, reportOutcome } from '../../../src/core/project/recall/agentRequests';
import { loadCatalog } from '../../../src/core/project/store/catalog';
import { previewConsolidation } from '../../../src/core/project/curation/consolidate';
import { dismissTip, giveFeedback, restoreTip } from '../../../src/core/project/curation/curate';
import { rebuildPlaybook } from '../../../src/core/project/delivery/compile';
import { healthOf } from '../../../src/core/project/curation/health';
import { historyPath } from '../../../src/core/project/sessions/history';
import { insightsOf } from '../../../src/core/project/insights/insights';
import { learn } from '../../../src/core/project/learning/learn';
import { NO_MODELS } from '../../../src/core/project/models/models';
import { mergeStores } from '../../../src/core/project/teams/merge';
import { historyForAgent } from '../../../src/core/project/topics/answers';
import { isExpected } from '../../../src/core/text/problem';
import { FIELDS } from '../../../src/core/tips/fields';
import { readTranscript } from '../../../src/core/transcripts/read';
import { SAMPLES } from '../../fixtures/transcripts/samples';
import { sandbox } from '../../support/project';
import { story, wrongFlag } from '../../support/story';
import { treeOf } from '../../support/tree';

/** `TIPS_FUZZ=20` makes a longer search. */
const runs = (count) => ({ seed: 5, numRuns: count * Number(process.env.TIPS_FUZZ ?? 1), endOnFailure: true });

const TIP = {
  id: 'odd',
  content: 'Run `make vacuum` on sqlite after a bulk delete.',
  match: { program: 'sqlite3' },
  evidence: [{ id: 'e', session: 's', step: 1, date: '2026-01-01', excerpt: 'x' }],
};
const SESSION = story(...wrongFlag());

const USES = [
  (project) => learn(project, [join(project.folder, 'a.jsonl')], { asked: false }),
  (project) => findForAgent(project, 'codex', 'vacuum sqlite', NO_MODELS),
  (project) => checkForAgent(project, 'codex', 'sqlite3 shop.db'),
  (project) => historyForAgent(project, 'sqlite'),
  (project) => reportOutcome(project, 'codex', 'odd', 'success'),
  (project) => giveFeedback(project, 'odd', 'success'),
  (project) => healthOf(project, NO_MODELS),
  (project) => previewConsolidation(project, NO_MODELS),
  (project) => mergeStores(project, []),
  (project) => dismissTip(project, 'odd'),
  (project) => restoreTip(project, 'odd'),
  rebuildPlaybook,
  insightsOf,
];

function stocked() {
  const box = sandbox({ git: false });
  box.putTip({ id: 'sound', content: 'Start the queue before the worker.' });
  box.put('a.jsonl', SESSION);
  return box;
}

const unlessRefused = (work) => work.catch((error) => assert.ok(isExpected(error), error));

async function useAll(box) {
  for (const use of USES) await unlessRefused(use(box.project()));
  assert.ok((await loadCatalog(box.project())).tips.some(({ tip }) => tip.id === 'sound'));
}

const SPLINTERS = ['', '\n', '\0', '"', '{', ']', ': ', '- ', '&a ', '*a', '!!binary ', '\\', '\r', '\ufeff', '```'];
/** Cuts, repeats and insertions, at shares of a text's length. */
const damage = fc.array(fc.tuple(fc.nat(1000), fc.integer({ min: -40, max: 400 }), fc.constantFrom(...SPLINTERS)), {
  minLength: 1,
  maxLength: 4,
});
const damaged = (text, edits) =>
  edits.reduce((result, [share, skip, splinter]) => {
    const at = Math.floor((result.length * share) / 1000);
    return result.slice(0, at) + splinter + result.slice(Math.max(0, at + skip));
  }, text);

describe('mangled input', function () {
  this.timeout(60_000 * Number(process.env.TIPS_FUZZ ?? 1));

  it('in any field of a tip harms no use of the store', async () => {
    const word = fc.constantFrom('', '__proto__', 'constructor', 'toString', 'odd', '(', '../x', '9999-12-31', 'a b');
    const key = fc.constantFrom(
      ...'id session date step program paths flags platforms success content toString applied_count'.split(' '),
    );
    const { value } = fc.letrec((tie) => ({
      value: fc.oneof(
        { maxDepth: 3 },
        word,
        fc.constantFrom(null, true, -1, 1e21, 0.5),
        fc.array(tie('value'), { maxLength: 2 }),
        fc.dictionary(key, tie('value'), { maxKeys: 3 }),
      ),
    }));
    const team = 'scope tallies aliases other_wordings seen_wordings worded disputed contradicts kept_despite';
    const fields = fc.dictionary(fc.constantFrom(...FIELDS, ...team.split(' ')), value, { minKeys: 1, maxKeys: 4 });
    const property = fc.asyncProperty(fields, async (odd) => {
      const box = stocked();
      box.put('.tips/odd.yaml', JSON.stringify({ ...TIP, ...odd }));
      await useAll(box);
    });
    await fc.assert(property, runs(40));
  });

  it('in any file that we keep, in the store or outside it, harms no use of the store', async () => {
    const property = fc.asyncProperty(fc.nat(), damage, async (choice, edits) => {
      const box = stocked();
      box.putTip(TIP);
      await useAll(box);
      const files = [box.store, box.home].flatMap((top) =>
        Object.entries(treeOf(top)).flatMap(([name, text]) => (text && !/sound/.test(name) ? join(top, name) : [])),
      );
      const path = files[choice % files.length];
      writeFileSync(path, damaged(readFileSync(path, 'utf8'), edits));
      await useAll(box);
    });
    await fc.assert(property, runs(25));
  });

  it('in a file that cannot be made again is named, and not written over', async () => {
    const box = stocked();
    await USES[0](box.project());
    const path = historyPath(box.project());
    const cut = readFileSync(path, 'utf8').slice(0, -5);
    writeFileSync(path, cut);
    await assert.rejects(USES[0](box.project()), /history\.json is damaged/);
    assert.equal(readFileSync(path, 'utf8'), cut);
  });

  it('in the bytes of any format crashes no reader', async () => {
    for (const [name, { content }] of Object.entries(SAMPLES)) {
      const property = fc.asyncProperty(damage, async (edits) => {
        await unlessRefused(readTranscript({ name, text: damaged(content, edits) }, {}));
      });
      await fc.assert(property, runs(30));
    }
  });
});
