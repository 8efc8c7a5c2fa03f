import assert from 'node:assert/strict';
import { dirname, join } from 'node:path';
import { expandFolders } from '../../../src/core/project/learning/discover';
import { learn } from '../../../src/core/project/learning/learn';
import { locateEvidence } from '../../../src/core/project/sessions/sessions';
import { readSession } from '../../../src/core/transcripts/read';
import { SAMPLES } from '../../fixtures/transcripts/samples';
import { pretty, told, UUID } from '../../fixtures/transcripts/story';
import { put, tempFolder } from '../../support/folders';
import { sandbox } from '../../support/project';

const action = (id, command) => ({ id, source: 'agent', action: 'run', args: { command } });
const observation = (id, content, code) => ({
  id,
  source: 'agent',
  observation: 'run',
  cause: id - 1,
  content,
  extras: { metadata: { exit_code: code } },
});
// Ordered as text, 10 would come before 9.
const events = [
  action(9, 'dbmate status --timing'),
  observation(10, 'Error: unknown flag: --timing', 1),
  action(11, 'dbmate status'),
  observation(12, 'Applied: 3', 0),
];

function setUp() {
  const box = sandbox({ git: false });
  const save = (event, text = pretty(event)) => box.put(`run/events/${event.id}.json`, text);
  const learnAll = async () => learn(box.project(), await expandFolders([join(box.root, 'run')]), { asked: true });
  return { box, save, learnAll };
}

describe("a folder of OpenHands' events", () => {
  it('reads as one session, named after its conversation', async () => {
    const { content, steps } = SAMPLES["OpenHands' SDK events"];
    const folder = join(tempFolder(), UUID, 'events');
    for (const [i, line] of content.trim().split('\n').entries()) put(folder, `event-0000${i}-${UUID}.json`, line);
    const session = await readSession(folder);
    assert.deepEqual([session.id, session.steps.map(told)], [UUID, steps]);
  });

  it('is learnt once from its files and their cached pages, and evidence leads to the event', async () => {
    const { box, save, learnAll } = setUp();
    const [first] = events.map((event) => save(event));
    box.put('run/event_cache/0-25.json', JSON.stringify(events));
    const { files, sessions, calls, failedCalls, created } = await learnAll();
    assert.deepEqual([files, sessions, calls, failedCalls, created.length], [1, 1, 2, 1, 1]);
    assert.deepEqual(await locateEvidence(box.project(), created[0].evidence[0]), { path: first, line: 1 });
    assert.equal((await learnAll()).changed, 0);
  });

  it('takes in a new event, and one that was only half written', async () => {
    const { save, learnAll } = setUp();
    save(events[0]);
    save(events[1], pretty(events[1]).slice(0, 30));
    assert.equal((await learnAll()).failedCalls, 0);
    save(events[1]);
    assert.equal((await learnAll()).failedCalls, 1);
    save(events[2]);
    const { sessions, calls } = await learnAll();
    assert.deepEqual([sessions, calls], [1, 2]);
  });

  it('is not seen in numbered transcripts of another kind', async () => {
    const { save, learnAll } = setUp();
    for (const id of [1, 2]) save({ id }, SAMPLES['OpenAI messages'].content);
    assert.equal((await learnAll()).sessions, 2);
  });

  it('leaves any other folder refused', () =>
    assert.rejects(readSession(dirname(put(tempFolder(), 'events/notes.json', '{}'))), /it is a folder/));
});
