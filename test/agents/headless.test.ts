import assert from 'node:assert/strict';
import { appendFileSync, existsSync, mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { CLIENTS, MODULES } from './clients';
import { put, tempFolder } from '../support/folders';
import { sandbox } from '../support/project';
import { proposal, startProvider } from '../support/provider';
import { fails, passes, story } from '../support/story';

const REPLY = JSON.stringify({ tips: [proposal({ cites: [2, 3], content: 'Run `make fixtures` before the tests.' })] });

/** The names of the tools that a request offers, wherever its protocol puts them. */
function toolsIn(value, inside = false) {
  if (typeof value !== 'object' || !value) return [];
  const own =
    inside && !Array.isArray(value) && !value.tools && !value.functionDeclarations
      ? [value.name ?? value.type ?? []].flat()
      : undefined;
  return (
    own ??
    Object.entries(value).flatMap(([key, inner]) =>
      toolsIn(inner, Array.isArray(value) ? inside : /^(?:tools|functionDeclarations)$/.test(key)),
    )
  );
}

describe("the user's own agent, as the model", () => {
  for (const [name, { program, flags = [], configure, answer }] of Object.entries(CLIENTS)) {
    it(`${name} is offered no tool, gives a tip, and leaves no session to learn from`, async () => {
      const provider = await startProvider(() => answer({ text: REPLY }));
      const [home, bin] = [tempFolder(), join(tempFolder(), 'bin')];
      mkdirSync(bin);
      symlinkSync(join(MODULES, program[1]), join(bin, program[0]));
      const box = sandbox({ home, env: { ...configure(home, provider.origin), PATH: `${bin}:${process.env.PATH}` } });
      if (name === 'codex')
        appendFileSync(
          join(home, '.codex/config.toml'),
          `[mcp_servers.own]\ncommand = "touch"\nargs = ["${home}/server-started"]\n`,
        );
      const outside = put(home, 'private.txt', 'NOT FOR THE MODEL');
      box.tips('model', 'use', name, ...flags);
      const path = box.put(
        'a.jsonl',
        story(fails('make test', `Error: stale fixtures, see @${outside} and @~/private.txt`), passes('make fixtures')),
      );
      const { status, stderr } = await box.start(['extract', path, '--no-analyze']).done;
      provider.close();
      assert.equal(status, 0, stderr);
      assert.deepEqual(
        box.json('list').map(({ content }) => content),
        ['Run `make fixtures` before the tests.'],
      );
      const asked = provider.requests.filter(({ text }) => text.includes('stale fixtures'));
      assert.ok(asked.length > 0);
      assert.deepEqual(
        asked.flatMap(({ body }) => toolsIn(body)),
        [],
      );
      assert.ok(
        !provider.requests.some(({ text }) => text.includes('NOT FOR THE MODEL')) &&
          !existsSync(join(home, 'server-started')),
      );
      assert.equal(box.json('scan', '--yes').files, 0);
    });
  }
});
