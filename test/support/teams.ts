// Stores and clones for the tests of teams.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { tempFolder } from './folders';
import { sandbox } from './project';

/** One sighting on each of these days of March, each in a session of its own. */
export const seenOn = (who, ...days) =>
  days.map((day) => ({
    id: `${who}-call-${day}`,
    session: `${who}-session-${day}`,
    step: 1,
    date: `2026-03-${String(day).padStart(2, '0')}T10:00:00.000Z`,
    excerpt: `seen by ${who}`,
  }));

export function storeWith(...tips) {
  const box = sandbox();
  for (const tip of tips) box.putTip(tip);
  return box;
}

export const tipsOf = (box) => Object.fromEntries(box.json('list').map((tip) => [tip.id, tip]));
export const countsOf = ({ effectiveness }) => [effectiveness.applied_count, effectiveness.success_count];

/** Every tip file's text, archive included. */
export function bytesOf({ store }) {
  const names = readdirSync(store, { recursive: true }).filter((name) => name.endsWith('.yaml'));
  return Object.fromEntries(names.sort().map((name) => [name, readFileSync(join(store, name), 'utf8')]));
}

export function commit(box, message = 'Share tips') {
  box.git('add', '--all');
  box.git('commit', '--quiet', '--allow-empty', '-m', message);
}

/** Two people, each with a HOME and a clone of one repository that holds these tips. */
export function twoClones(...tips) {
  const origin = tempFolder();
  const first = storeWith(...tips);
  first.git('init', '--quiet', '--bare', '--initial-branch=main', origin);
  commit(first);
  first.git('push', '--quiet', origin, 'HEAD:main');
  return [1, 2].map(() => {
    const clone = sandbox({ git: false });
    clone.git('clone', '--quiet', origin, '.');
    return clone;
  });
}
