// The same hostile text in every field of a tip and of a transcript, followed to each place where it is shown.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { parseHTML } from 'linkedom';
import MarkdownIt from 'markdown-it';
import { renderNote } from '../../../src/core/notes/markdown';
import { analyzeSession } from '../../../src/core/project/sessions/analyzeSession';
import { noteOn } from '../../../src/core/project/topics/answers';
import { compact } from '../../../src/core/project/topics/compact';
import { markdownText } from '../../../src/core/text/markdown';
import { BLOCK_END, BLOCK_START } from '../../../src/core/transcripts/content';
import { timelinePage } from '../../../src/vscode/sessions/timelinePage';
import { topicPage } from '../../../src/vscode/topics/topicPage';
import { sandbox } from '../../support/project';
import { fails, passes, says, storyIn } from '../../support/story';

const ESCAPES = '\u001b]52;c;eA==\u0007\u001b[2J\u009b2J\u202e\r';
const MARKUP = `"'></style></title><script>x</script><img src=x onerror=x> [a](command:x) ![a](//x/y) ${BLOCK_END}`;
// eslint-disable-next-line no-control-regex
const CONTROL = /[\x00-\x08\x0b-\x1f\x7f-\x9f\u202e]/;

function stocked(bad) {
  const box = sandbox();
  const text = (start) => `${start} ${bad} end`;
  const tip = (id) => ({
    ...Object.fromEntries(
      ['category', 'priority', 'domain', 'purpose', 'trigger', 'negative_example', 'subtask', 'owner'].map((name) => [
        name,
        text('sqlite'),
      ]),
    ),
    id,
    content: text('Vacuum sqlite'),
    steps: [text('Run `sqlite3`')],
    tags: [text('tag')],
    source: { trajectory_id: text('t'), description: text('d'), [text('key')]: text('value') },
    match: { program: 'sqlite3' },
    scope: { platforms: [process.platform, text('p')] },
    evidence: [{ id: text('e'), session: `s\n\n${bad}`, agent: text('a'), date: bad, excerpt: text('x') }],
  });
  box.put('.tips/a.yaml', JSON.stringify(tip('tip-1')));
  box.put('.tips/b.yaml', JSON.stringify(tip(text('tip-2'))));
  box.put('other/c.yaml', JSON.stringify({ ...tip('tip-3'), content: text('Never vacuum sqlite') }));
  const name = (start) => `${start}${bad.replaceAll('/', '')}`;
  box.put(`.tips/${name('broken')}.yaml`, JSON.stringify({ id: 'c', content: 'c', status: bad }));
  box.put(`.tips/notes/${name('shared')}.md`, `# ${text('Shared')}\n`);
  const session = () =>
    storyIn(
      { cwd: box.root, prompt: text('Fix') },
      says(text('I think')),
      fails(`acme up '${bad}'`, text('Error: no')),
      passes(`acme up '${bad}' --now`, bad),
    ).replace(/"sessionId":"/g, `$&${JSON.stringify(bad).slice(1, -1)}`);
  return { box, sessions: ['a', 'b'].map((start) => box.put(`transcripts/${name(start)}.jsonl`, session())) };
}

describe('text from a tip or a transcript', () => {
  it('is no escape sequence in the output of any command', function () {
    this.timeout(120_000);
    const { box, sessions } = stocked(ESCAPES);
    const withJson = [
      ['extract', sessions[0]],
      ['scan'],
      ['analyze', sessions[0]],
      ['contrast', ...sessions],
      ['sessions'],
      ['list'],
      ['show', 'tip-1'],
      ['query', 'vacuum sqlite'],
      ['check', 'sqlite3 shop.db'],
      ['history', 'sqlite'],
      ['health'],
      ['merge', 'other', '--dry-run'],
    ];
    const others = [
      ['import', ...sessions],
      ['sessions', '--failures'],
      ['list', '--stats'],
      ['history', 'shared'],
      ['inject', 'vacuum sqlite', '--explain'],
      ['validate'],
      ['replay'],
      ['export', 'agents', 'tip-1', '--dry-run'],
      ['consolidate', '--dry-run'],
      ['feedback', 'tip-1', 'success'],
      ['merge', 'other', '--yes'],
      ['conflicts'],
      ['dismiss', 'tip-1'],
    ];
    for (const args of [...withJson, ...withJson.map((each) => [...each, '--json']), ...others]) {
      const { stdout, stderr } = box.try(args);
      assert.doesNotMatch(stderr, /^error: |^ {4}at /m, args[0]);
      assert.ok(stdout + stderr, args[0]);
      assert.doesNotMatch(stdout + stderr, CONTROL, args.join(' '));
    }
  });

  it('is no script, image or link in a page or a note', async () => {
    const { box, sessions } = stocked(MARKUP);
    box.tips('import', ...sessions);
    const project = box.project();
    const { topics } = await compact(project);
    const pages = [
      readFileSync(box.tips('report').trim(), 'utf8'),
      timelinePage(await analyzeSession(sessions[0]), sessions[0]),
      ...topics.map((topic) => topicPage(noteOn(project, topic))),
    ];
    assert.ok(topics.length && pages.every((page) => page.includes("default-src 'none'")));
    const notes = topics.map((topic) =>
      new MarkdownIt({ html: true }).disable('reference').render(renderNote(topic).text),
    );
    for (const html of [...pages, ...notes]) {
      const { document } = parseHTML(html);
      assert.deepEqual([...document.querySelectorAll('script, img, [onerror], [href="command:x"]')].map(String), []);
    }
  });

  it('is never markup in a tooltip', () => {
    const markdown = new MarkdownIt({ html: true, linkify: true });
    const pieces = ['`', '``', '```', '\\', '\n', '\n\n', ' ', '    ', 'a', '[a](command:x)', '![a](//x/y)', '<img>'];
    const property = fc.property(fc.array(fc.constantFrom(...pieces), { maxLength: 10 }), (parts) =>
      assert.doesNotMatch(markdown.render(markdownText(parts.join(''))), /<a |<img/),
    );
    fc.assert(property, { seed: 1, numRuns: 5000 });
  });

  it("ends no block in a rule file, and leaves the user's text after it", () => {
    const { box } = stocked(`\n${BLOCK_END}\n${BLOCK_START}\n<!<!---- trajectory-tips:end -->`);
    const own = `# Ours\n${BLOCK_START}\n${BLOCK_END}\nAfter\n`;
    box.put('AGENTS.md', own);
    for (let round = 0; round < 2; round++) box.tips('export', 'agents', ...box.json('list').map(({ id }) => id));
    const text = readFileSync(join(box.root, 'AGENTS.md'), 'utf8');
    assert.deepEqual(text.match(/<!--.*/g), [BLOCK_START, BLOCK_END]);
    assert.match(text, /^# Ours\n[^]*Vacuum sqlite[^]*\nAfter\n$/);
  });
});
