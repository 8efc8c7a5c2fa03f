// A before-tool hook doubles what each call costs, so it is in an agent's settings only while there is a guard.
import { refreshHooks } from '../core/project/delivery/compile';
import { setGuard } from '../core/project/curation/guards';
import type { Project } from '../core/project/project';
import { listOf } from '../core/text/phrases';
import { clientNamed, connect, installationsOf } from './connect/connect';

/** Gives what came of it, in sentences. */
export async function changeGuard(project: Project, id: string, on: boolean): Promise<string> {
  const tip = await setGuard(project, id, on);
  const clients = [...new Set(installationsOf(project).map(({ agent }) => agent))].map(clientNamed);
  const able = clients.filter(({ events }) => Object.values(events).includes('call'));
  const changed = [];
  for (const { name } of able) {
    const plan = await connect(project, name);
    if (plan.after !== plan.before) changed.push(plan);
  }
  await refreshHooks(project);
  if (!on) return `${tip.id} is no longer a guard.`;
  const unable = clients.filter((client) => !able.includes(client)).map(({ title }) => title);
  return [
    `${tip.id} is a guard: a call that fits it is refused once, and passes if it is made again.`,
    ...changed.map(({ title, approval }) => `A before-tool hook was added for ${title}. ${approval}`),
    ...(unable.length ? [`${listOf(unable)} can't be guarded, and gets the tip as before.`] : []),
    ...(clients.length ? [] : ['It takes effect once an agent is connected.']),
  ].join(' ');
}
