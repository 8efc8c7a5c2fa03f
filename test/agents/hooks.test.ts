import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { put, tempFolder } from '../support/folders';
import { choresDone } from '../support/hooks';
import { sandbox } from '../support/project';
import { startProvider } from '../support/provider';
import { CLIENTS, MODULES } from './clients';

const DBMATE =
  '#!/bin/sh\ncase "$*" in *--timing*) echo "Error: unknown flag: --timing"; exit 2;; esac\necho "0 pending"\n';
const [WRONG, RIGHT] = ['dbmate status --timing', 'dbmate status --verbose'].map((command) => ({ command }));
const TIP = 'has no `--timing` flag';

for (const [name, client] of Object.entries(CLIENTS)) {
  describe(`the real ${name}, connected`, () => {
    let box, provider, env;

    /** The model answers with each move in turn, and then ends. Gives the requests that offered it tools. */
    async function session(moves, args = client.args('Get on with it')) {
      const [script, requests] = [[...moves], []];
      provider.answer = ({ text, url }) => {
        if (/count_?tokens/i.test(url)) return { body: { totalTokens: 10, input_tokens: 10 } };
        const isTurn = /"name":"(?:Bash|exec_command|run_shell_command)","description"/.test(text);
        if (isTurn) requests.push(text);
        const reply = client.answer(
          (isTurn && script.shift()) || { text: isTurn ? 'done' : '<state_snapshot>So far, little.</state_snapshot>' },
        );
        return /:generateContent/.test(url) ? { body: reply.body.replace('data: ', '') } : reply;
      };
      const child = spawn(join(MODULES, client.program[1]), args, {
        cwd: box.root,
        env,
        stdio: ['ignore', 'pipe', 'pipe'],
      });
      const output = Promise.all([child.stdout.toArray(), child.stderr.toArray()]);
      assert.equal((await once(child, 'close'))[0], 0, String(await output));
      return requests;
    }

    before(async () => {
      provider = await startProvider();
      box = sandbox({ name: 'the shop', home: join(put(tempFolder(), 'my home/.keep', ''), '..') });
      const program = put(tempFolder(), 'dbmate', DBMATE);
      chmodSync(program, 0o755);
      env = {
        HOME: box.home,
        PATH: `${dirname(program)}:${process.env.PATH}`,
        ...client.configure(box.home, provider.origin, box.root),
      };
      box.tips('connect', name, '--yes');
    });
    after(async () => {
      provider.close();
      await choresDone(box);
    });

    it('fails and recovers in one session, and has the tip before its first command in the next', async () => {
      const first = await session([WRONG, RIGHT]);
      assert.deepEqual([first.length, first.some((text) => text.includes(TIP))], [3, false]);
      const second = await session([RIGHT]);
      assert.deepEqual(
        second.map((text) => text.split(TIP).length - 1),
        [1, 1],
      );
      assert.equal(box.git('status', '--porcelain'), '');
    });

    it('gets the tip for an error with the result, and `doctor` finds both in its transcripts', async () => {
      box.putTip({
        id: 'missing-table',
        content: 'The orders table is made by `make db`.',
        match: { program: 'ls', args: ['orders.db'] },
      });
      const requests = await session([{ command: 'ls orders.db' }]);
      assert.deepEqual(requests.map((text) => text.includes('missing-table')).slice(1), [true]);
      const [{ deliveries: given, problems }] = box.json('doctor').agents;
      assert.deepEqual([[...new Set(given.map(({ proof }) => proof))], problems], [['seen'], []]);
      assert.equal(given[0].occasion, 'error');
    });

    it('is briefed again after a compaction', async () => {
      const full = [{ ...RIGHT, tokens: 950_000 }, RIGHT, RIGHT];
      const [first, second] = {
        claude: [
          [[{ text: 'So far, little.' }], ['-c', '-p', '/compact']],
          [[], ['-c', ...client.args('Go on')]],
        ],
        codex: [[[]], [full]],
        // It compresses only what came before a prompt.
        'gemini-cli': [[[{ command: 'seq 1 5000' }]], [full, ['--resume', 'latest', ...client.args('Go on')]]],
      }[name];
      await session(...first);
      const requests = await session(...second);
      assert.deepEqual(
        ['So far, little', TIP].map((text) => requests.at(-1).includes(text)),
        [true, true],
      );
    });

    it('is refused a guarded call once, and is told when it loops', async () => {
      box.tips('guard', 'missing-table');
      const [list, stuck] = [{ command: 'ls orders.db; touch ran' }, { command: 'ls no/such/place' }];
      const [, refused] = await session([list]);
      assert.deepEqual(
        [refused.includes('A guard refused this call once'), existsSync(join(box.root, 'ran'))],
        [true, false],
      );
      const requests = await session([list, list, stuck, stuck, stuck]);
      assert.ok(existsSync(join(box.root, 'ran')));
      assert.deepEqual(
        requests.slice(-2).map((text) => text.includes('has failed 3 times')),
        [false, true],
      );
      const [{ deliveries, problems }] = box.json('doctor').agents;
      assert.deepEqual([deliveries.find(({ occasion }) => occasion === 'guard').proof, problems], ['seen', []]);
    });

    it('has learnt one tip from all that, with one piece of evidence', async () => {
      await choresDone(box);
      assert.deepEqual(
        box
          .json('list')
          .filter(({ shared }) => !shared)
          .map(({ evidence }) => evidence.length),
        [1],
      );
    });
  });
}
