// Agents name a project's folder after its path, with dashes for punctuation. `/a/app-web` and `/a/app/web` get the
// same name, so a slug can rule a project out but not in.
import { basename, join, parse } from 'node:path';
import { subfoldersOf } from './disk';
import type { Place, Repository } from './place';

/** Claude Code cuts a slug at 200 characters, dashes included, and adds a hash. */
const COMPARED_PATH_LENGTH = 190;

/** Each agent has its own rule for punctuation and accents, so they are left out. */
const lettersOf = (text: string): string => text.toLowerCase().replace(/[^a-z\d]/g, '');

/** The subfolders of `parent` that may be named after a checkout or a folder inside one. */
export async function sluggedPlaces(
  parent: string,
  { roots }: Repository,
  layout: Omit<Place, 'folder'>,
): Promise<Place[]> {
  const prefixes = roots.map((root) => lettersOf(root.slice(0, COMPARED_PATH_LENGTH)));
  return (await subfoldersOf(parent))
    .filter((name) => prefixes.some((prefix) => lettersOf(name).startsWith(prefix)))
    .map((name) => ({
      ...layout,
      folder: join(parent, name),
      watch: prefixes.includes(lettersOf(name)) ? undefined : 'ifOwned',
    }));
}

const slugOf = (path: string): string =>
  path
    .toLowerCase()
    .split(/[^a-z\d]+/)
    .filter(Boolean)
    .join('-');

/** The checkout, or the folder in one, that this is named after, unless another project on this disk would get the name. */
export async function ownFolderNamed(folder: string, repository: Repository): Promise<string | undefined> {
  const slug = slugOf(basename(folder));
  const exact = repository.roots.find((each) => slugOf(each) === slug);
  const root = exact ?? repository.roots.find((each) => slug.startsWith(`${slugOf(each)}-`));
  if (!root) return undefined;
  const namesakes = await foldersWithSlug(slug, parse(root).root);
  return namesakes.every((each) => repository.owns(each)) ? (exact ?? namesakes[0]) : undefined;
}

async function foldersWithSlug(slug: string, folder: string): Promise<string[]> {
  if (slugOf(folder) === slug) return [folder];
  const leads = (await subfoldersOf(folder))
    .filter(slugOf)
    .map((name) => join(folder, name))
    .filter((path) => `${slug}-`.startsWith(`${slugOf(path)}-`));
  return (await Promise.all(leads.map((path) => foldersWithSlug(slug, path)))).flat();
}
