// Tip files as people type them, and as editors save them.
import assert from 'node:assert/strict';
import { loadCatalog } from '../../../src/core/project/store/catalog';
import { giveFeedback } from '../../../src/core/project/curation/curate';
import { sandbox } from '../../support/project';

const CLEAN = `id: a
content: Use pnpm
priority: high
steps:
  - Run it
negative_example: npm
created: 2026-03-04
effectiveness:
  applied_count: 2
match:
  program: npm
`;
const swap = (from, to) => CLEAN.replace(from, to);

async function load(text, name = 'a.yaml') {
  const box = sandbox({ git: false });
  box.put(`.tips/${name}`, text);
  const { tips, faults } = await loadCatalog(box.project());
  return { box, tip: tips[0]?.tip, faults: faults.map(({ line, message }) => `${line}: ${message}`) };
}

describe('a tip file as it is typed', () => {
  const same = {
    '.yml': [CLEAN, 'a.yml'],
    'a name in capitals': [CLEAN, 'A.YAML'],
    'a byte order mark': [`\ufeff${CLEAN}`],
    CRLF: [CLEAN.replaceAll('\n', '\r\n')],
    'document markers': [`---\n${CLEAN}...\n`],
    'keys in capitals': [CLEAN.replace(/\w+:/g, (key) => key.toUpperCase())],
    'a key with a hyphen': [swap('negative_example', 'negative-example')],
    'a key with a space': [swap('negative_example', 'Negative example')],
    'a key in camel case': [swap('applied_count', 'appliedCount')],
    'a value in capitals': [swap('high', 'HIGH')],
    'one step as a string': [swap('\n  - Run it', ' Run it')],
    'empty fields': [`${CLEAN}tags:\ntrigger: ""\nsource: ~\nstatus:\nevidence:\nupdated:\nversion:\nguard:\n`],
    ...Object.fromEntries(
      [
        '2026/03/04',
        '2026-3-4',
        '2026.03.04',
        '20260304',
        'March 4, 2026',
        '4th Mar 2026',
        '2026-03-04T01:00+01:00',
      ].map((date) => [`the date ${date}`, [swap('2026-03-04', date)]]),
    ),
  };
  for (const [name, file] of Object.entries(same)) {
    it(`gives the clean result with ${name}, and takes feedback`, async () => {
      const { box, tip, faults } = await load(...file);
      assert.deepEqual([tip, faults], [(await load(CLEAN)).tip, []]);
      await giveFeedback(box.project(), 'a', 'success');
      assert.equal((await loadCatalog(box.project())).tips[0].tip.effectiveness.applied_count, 3);
    });
  }

  it('takes the last days of a month, in any zone', async () => {
    for (const date of ['2028-02-29', '2026-01-31T23:30:00-08:00', 'Sat Jan 31 10:00:00 UTC 2026', '30 Apr 2026 09:00'])
      assert.deepEqual((await load(swap('2026-03-04', date))).faults, [], date);
  });

  it('keeps what looks like a number as it was typed, through a write too', async () => {
    const { box, tip } = await load('id: 007\ncontent: Use it\ntags: [3.10, 0x1F]\nmatch: {args: [1e3]}\n');
    await giveFeedback(box.project(), '007', 'success');
    for (const { id, tags, match } of [tip, (await loadCatalog(box.project())).tips[0].tip])
      assert.deepEqual([id, tags, match.args], ['007', ['3.10', '0x1f'], ['1e3']]);
  });

  const tenfold = (name, of) => `${name}: &${name} [${Array(10).fill(of).join()}]\n`;
  const bomb = [...'bcdefghijklmnop'].map((name, i) => tenfold(name, `*${'abcdefghijklmnop'[i]}`)).join('');
  const named = {
    'a day that does not exist': [swap('03-04', '02-30'), /^7: "created" must be a date/],
    'words in place of a date': [swap('2026-03-04', 'spring 2026'), /^7: "created" must be a date/],
    'a day before the month': [swap('2026-03-04', '04/03/2026'), /^7: .*year first/],
    'a match that is text': [swap('\n  program: npm', ' npm'), /"match" must have fields/],
    'a colon in a sentence': [swap('Use pnpm', 'Note: use pnpm'), /^2: .*put the text in quotes/],
    'a command at the start of a sentence': [swap('Use pnpm', '`pnpm` is it'), /^2: .*put the text in quotes/],
    'two tips in one file': [`${CLEAN}---\n${CLEAN}`, /each tip needs a file of its own/],
    'a list of tips': ['- id: a\n  content: b\n', /each tip needs a file of its own/],
    'a tab': [swap('  applied', '\tapplied'), /Tabs are not allowed/],
    'a key twice': [`${CLEAN}Priority: low\n`, /^12: .*unique/],
    'conflict markers': [swap('priority: high', '<<<<<<< HEAD\na: 1\n=======\na: 2\n>>>>>>> b'), /^3: .*git conflict/],
    'half of the markers': [swap('priority: high', 'a: 1\n=======\na: 2\n>>>>>>> b'), /git conflict/],
    'UTF-16': [Buffer.from(`\ufeff${CLEAN}`, 'utf16le'), /save it as UTF-8/],
    'an alias bomb of 10^16 values': [CLEAN + tenfold('a', 'x') + bomb, /alias/],
    'deep nesting': [`${CLEAN}x: ${'['.repeat(20_000)}`, /skipped/],
    'too much text': [CLEAN + '#'.repeat(300_000), /over 256 KB/],
  };
  for (const [name, [text, message]] of Object.entries(named))
    it(`names the cause with ${name}`, async () => assert.match((await load(text)).faults[0] ?? '', message));
});
