// docs/commands.md and the manifest, against the code.
import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { contributes } from '../../package.json';
import { buildProgram } from '../../src/cli/program';
import { readSettings } from '../../src/core/project/settings';
import { ROOT } from '../support/folders';
import { sandbox } from '../support/project';

const read = (path) => readFileSync(join(ROOT, path), 'utf8');
const all = (text, pattern) => [...new Set([...text.matchAll(pattern)].map((match) => match[1]))].sort();
const sourceIn = (folder) =>
  readdirSync(join(ROOT, folder), { recursive: true })
    .filter((file) => file.endsWith('.ts'))
    .map((file) => read(join(folder, file)))
    .join('\n');

const page = read('docs/commands.md');
const rowsOf = (text) =>
  text
    .split('\n')
    .filter((line) => line.startsWith('|') && !line.startsWith('| -'))
    .map((line) =>
      line
        .split(/(?<!\\)\|/)
        .map((cell) => cell.trim())
        .slice(1, -1),
    );
const section = (title) => page.split(`\n## ${title}\n`)[1].split('\n## ')[0];
const tasks = page.split('\n## ').flatMap((text) => (text.includes('| In the editor') ? rowsOf(text).slice(1) : []));
const program = buildProgram();
const titles = contributes.commands.map(({ title }) => title.replace('…', ''));

describe('the command reference', () => {
  it('has every CLI command, and no other', () => {
    const names = program
      .createHelp()
      .visibleCommands(program)
      .map((command) => command.name());
    assert.deepEqual(all(page, /`tips ([a-z-]+)/g), names.sort());
  });

  it('names only flags that the command has', () => {
    for (const cell of rowsOf(page).flat()) {
      let command;
      for (const [, name, flag] of cell.matchAll(/`tips ([a-z-]+)|(?<=[ `])(--[a-z-]+)/g)) {
        if (name) command = program.commands.find((each) => each.name() === name);
        else
          assert.ok(
            command.options.some(({ long }) => long === flag),
            cell,
          );
      }
    }
  });

  it('has every editor command, and no other', () => {
    const named = tasks.flatMap(([, cell]) => cell.replace(/ \(.*\)|;.*/g, '').split(', '));
    const inProse = page.slice(0, page.indexOf('## Where'));
    assert.deepEqual(
      titles.filter((title) => !named.includes(title) && !inProse.includes(title)),
      [],
    );
    assert.deepEqual(
      named.filter((name) => /^(?!The |Its )[A-Z]/.test(name) && !titles.includes(name)),
      [],
    );
  });

  it('has every setting, with its default', () => {
    const settings = Object.entries(contributes.configuration.properties).map(([name, { default: value }]) => [
      `\`${name}\``,
      Array.isArray(value) ? 'See below' : String(value),
    ]);
    const listed = rowsOf(section('Settings'))
      .slice(1)
      .map((row) => row.slice(0, 2));
    assert.deepEqual(listed.sort(), settings.sort());
  });

  it('has every variable of its own, and of the services that it calls', () => {
    const names = /\b((?:TIPS|NEO4J|OPENAI|HF)_[A-Z_]+|[A-Z]+_API_KEY)\b/g;
    const source = sourceIn('src');
    const constants = all(source, /\bconst ([A-Z_]+)\b/g);
    assert.deepEqual(
      all(section('Variables'), names),
      all(source, names).filter((name) => !constants.includes(name)),
    );
  });
});

describe('the manifest', () => {
  const manifest = JSON.stringify(contributes);
  const commands = contributes.commands.map(({ command }) => command);
  const { commandPalette, ...menus } = contributes.menus;

  it('has the same defaults as the terminal', () => {
    const flag = (name, key) => Number(program.commands.find((each) => each.name() === name).opts()[key]);
    const terminal = {
      ...readSettings(sandbox().project()),
      maxTokens: flag('inject', 'maxTokens'),
      ruleFileTokens: flag('export', 'maxTokens'),
      consolidateThreshold: flag('consolidate', 'threshold'),
      useModels: Boolean(flag('inject', 'model')),
    };
    for (const [name, { default: value }] of Object.entries(contributes.configuration.properties))
      assert.deepEqual(value, terminal[name.replace('trajectoryTips.', '')], name);
  });

  it('links only to commands that it has', () => {
    const linked = all(manifest, /(?:"command":"|[cC]ommand:)(trajectoryTips\.\w+)/g);
    assert.deepEqual(linked, commands.toSorted());
  });

  it('asks only for facts that the extension sets', () => {
    const source = sourceIn('src/vscode');
    const facts = all(manifest, /(?:"when":"|&& |\|\| |!|onContext:)trajectoryTips\.(\w+)/g);
    assert.ok(facts.includes('hasTips'));
    assert.deepEqual(
      facts.filter((name) => !new RegExp(`setContext\\(\\s*'${name}'|\\b${name}: `).test(source)),
      [],
    );
  });

  it('puts ten commands up front, and gives a menu to each one that waits for a view', () => {
    assert.equal(commands.length - commandPalette.length, 10);
    const inMenus = Object.values(menus).flatMap((items) => items.map(({ command }) => command));
    const waiting = commandPalette.filter(({ when }) => when.includes('.visible')).map(({ command }) => command);
    assert.deepEqual(
      waiting.filter((command) => !inMenus.includes(command)),
      [],
    );
  });

  it("has each step's page, and names only real commands there", () => {
    for (const { media } of contributes.walkthroughs[0].steps) {
      assert.ok(existsSync(join(ROOT, media.markdown)), media.markdown);
      for (const name of all(read(media.markdown), /\*\*([A-Z]\w+ [^*]+)\*\*/g))
        assert.ok(
          titles.some((title) => title.endsWith(name)),
          name,
        );
    }
  });
});
