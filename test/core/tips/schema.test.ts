// The JSON Schema of tip files, against the code that reads and writes them.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import Ajv from 'ajv';
import ts from 'typescript';
import { parse } from 'yaml';
import schema from '../../../media/tip.schema.json';
import { SPELLINGS } from '../../../src/core/tips/scope';
import { adviceOf, CATEGORIES, PRIORITIES, STATUSES, TIP_VERSION } from '../../../src/core/tips/tip';
import { parseTip } from '../../../src/core/tips/yamlFormat';
import { fieldAt, hintsAt } from '../../../src/vscode/tips/schemaHints';
import { ROOT } from '../../support/folders';
import { sandbox } from '../../support/project';

const { properties } = schema;
const validate = new Ajv({ allowUnionTypes: true }).compile(schema);
const faultsIn = (text) => (validate(parse(text)) ? [] : validate.errors);
const keys = (fields) => Object.keys(fields).sort();

function membersOf(file, ...names) {
  const source = ts.createSourceFile(file, readFileSync(join(ROOT, 'src/core', file), 'utf8'), ts.ScriptTarget.Latest);
  return source.statements
    .filter((node) => ts.isInterfaceDeclaration(node) && names.includes(node.name.text))
    .flatMap(({ members }) => members.map(({ name }) => name.text))
    .sort();
}

describe('the schema of tip files', () => {
  it('has exactly the fields that a file can hold', () => {
    const all = [...membersOf('tips/tip.ts', 'Advice', 'Tip'), ...membersOf('project/teams/teamTip.ts', 'TeamTip')];
    assert.deepEqual(keys(properties), [...all.filter((name) => name !== 'standing'), 'version'].sort());
    assert.deepEqual(keys(properties.match.properties), membersOf('tips/tip.ts', 'Match'));
    assert.deepEqual(keys(properties.effectiveness.properties), membersOf('tips/tip.ts', 'Effectiveness'));
    assert.deepEqual(keys(properties.evidence.items.properties), membersOf('tips/tip.ts', 'Evidence'));
  });

  it('has the same values and defaults', () => {
    for (const [name, values] of Object.entries({ category: CATEGORIES, priority: PRIORITIES, status: STATUSES }))
      assert.deepEqual(properties[name].enum, [...values, null]);
    for (const [axis, spellings] of Object.entries(SPELLINGS))
      assert.deepEqual(properties.scope.properties[axis].items.enum, Object.keys(spellings));
    for (const name of ['category', 'priority', 'domain'])
      assert.equal(properties[name].default, adviceOf({ content: '' })[name]);
    assert.equal(properties.version.maximum, TIP_VERSION);
  });

  it('accepts the files that the product writes', () => {
    const box = sandbox();
    box.tips('extract', join(ROOT, 'media/sample-session.jsonl'));
    const [{ id }] = box.json('list');
    box.tips('seed');
    box.tips('add', 'Run `make db` first.', '--step', 'make db', '--tag', 'db');
    box.tips('feedback', id, 'irrelevant');
    box.tips('scope', id, '--platform', 'linux', '--agent', 'codex');
    assert.ok(box.files().length >= 7);
    for (const file of readdirSync(box.store).filter((name) => name.endsWith('.yaml')))
      assert.deepEqual(faultsIn(readFileSync(join(box.store, file), 'utf8')), [], file);
  });

  const tip = (more) => `id: a\ncontent: Fine.\n${more}\n`;
  const fine = ['', 'steps: One step', 'tags: a, b', 'trigger:', 'source: a talk', 'created: 5 Jan 2027', 'mine: 1'];
  const wrong = [
    'priority: urgnet',
    'status: actve',
    'version: 2',
    'created: 05/01/2027',
    'updated: yesterday',
    'effectiveness: { applied_count: -1 }',
    'trigger: { a: 1, b: 2 }',
  ];
  for (const [texts, faulty] of [
    [fine.map(tip), false],
    [[...wrong.map(tip), 'id: a\n', 'content: Fine.\n', 'id: a\ncontent: " "\n'], true],
  ]) {
    it(`${faulty ? 'refuses' : 'accepts'} what the reader does`, () => {
      for (const text of texts)
        assert.deepEqual([faultsIn(text).length > 0, parseTip(text).faults.length > 0], [faulty, faulty], text);
    });
  }
});

describe('hints from the schema', () => {
  /** `|` is the cursor. */
  const offered = (text) => {
    const before = text.slice(0, text.indexOf('|')).split('\n');
    const lines = text.replace('|', '').split('\n');
    return hintsAt(schema, lines, before.length - 1, before.at(-1).length).map(({ label }) => label);
  };

  it('offers the fields that are not there yet', () => {
    assert.deepEqual(offered('id: a\ntr|\ncontent: b').slice(0, 2), ['trigger', 'steps']);
    assert.deepEqual(offered('scope:\n  agents: [codex]\n  |\nmatch:\n  inferred: 1'), ['platforms', 'inferred']);
    assert.ok(offered('evidence:\n  - id: a\n  - |').includes('id'));
  });

  it('offers values', () => {
    assert.deepEqual(offered('priority: |'), PRIORITIES);
    assert.deepEqual(offered('match:\n  multiline: t|'), ['true', 'false']);
    for (const list of [' [linux, |', '\n    - |', '\n  - |'])
      assert.deepEqual(offered(`scope:\n  platforms:${list}`), ['linux', 'macos', 'windows']);
  });

  it("offers nothing in prose, or in a field of the user's own", () => {
    for (const text of ['content: Run |', 'content: >\n  wo|', 'steps:\n  - |', 'mine:\n  |', '# |', '  |'])
      assert.deepEqual(offered(text), [], text);
  });

  it('explains the field on a line', () => {
    assert.equal(fieldAt(schema, ['evidence:', '  - id: a'], 1), properties.evidence.items.properties.id);
  });
});
