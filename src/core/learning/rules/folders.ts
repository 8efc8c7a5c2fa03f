// Mistakes about where the shell is.
import { commonestFirst } from '../../text/collections';
import { foldersOf, withinProject } from '../../text/paths';
import { code, listOf } from '../../text/phrases';
import type { Stage } from '../../text/shell';
import type { Call } from '../../transcripts/session';
import { workIn } from '../commands';
import { exampleOf } from '../examples';
import { laterSuccess, stagesIn } from '../moment';
import type { Rule } from '../rule';

function folderOf(call: Call, stage: Stage, root: string | undefined): string | undefined {
  return foldersOf(stagesIn(call), call.cwd, root)[stagesIn(call).indexOf(stage)];
}

const MISSING_PATH = /no such file or directory|did not match any files|path not in the working tree|cannot find path/i;

export const alreadyInFolder: Rule<{ folder: string }> = {
  name: 'already-in-folder',

  spot({ step, session }) {
    const folder = withinProject(step.cwd ?? '', session.cwd)?.split('/')[0];
    if (!folder || folder === '.' || !MISSING_PATH.test(step.output)) return undefined;
    const repeats = (arg: string): boolean =>
      (arg === folder || arg.startsWith(`${folder}/`)) && step.output.includes(arg);
    const stage = stagesIn(step).find(({ args }) => args.some(repeats));
    if (!stage || folderOf(step, stage, session.cwd)?.split('/')[0] !== folder) return undefined;
    return { lesson: folder, facts: { folder }, needs: 2 };
  },

  write: ({ folder }) => ({
    category: 'recovery',
    domain: 'shell',
    content: `The shell keeps its working directory between calls. Once it is already in ${code(folder)}, ${code(`cd ${folder}`)} and paths that start with ${code(`${folder}/`)} fail.`,
    trigger: `Running a command after an earlier ${code(`cd ${folder}`)}`,
    steps: [`Use an absolute path, or a subshell that leaves the directory alone: ${code(`(cd ${folder} && …)`)}`],
    negative_example: `A second ${code(`cd ${folder}`)}, or ${code(`${folder}/…`)} paths from inside it`,
    tags: ['cd', folder],
    match: { folder, paths: [folder] },
  }),
};

/** How build tools say that they were started outside their project. */
const NO_PROJECT_HERE: [programs: RegExp, complaint: RegExp][] = [
  [/^(?:go|golangci-lint)$/, /main module|go\.mod file not found/],
  [/^cargo$/, /could not find `Cargo\.toml`/],
  [
    /^(?:npm|pnpm|yarn|bun)$/,
    /(?:ENOENT|No|find a).*package\.json|NO_(?:IMPORTER|PKG)_MANIFEST|missing script|script not found/i,
  ],
  [/^make$/, /no makefile found|No rule to make target/i],
  [/^docker(?:-compose)?$/, /no configuration file provided/],
  [/^(?:mvnw?|gradlew?|dotnet)$/, /there is no POM|does not contain a (?:Gradle build|project or solution)/],
  [/^(?:uv|poetry|python[\d.]*)$/, /(?:could not find a|No) `?pyproject\.toml|can't open file .*manage\.py/],
  [
    /^(?:bundle|composer|mix|flutter)$/,
    /Could not locate Gemfile|find a composer\.json|find a Mix\.Project|No pubspec\.yaml/,
  ],
];

export const needsFolder: Rule<{ name: string; program: string; folder: string; example: string }> = {
  name: 'needs-folder',

  spot(moment) {
    const { step, session } = moment;
    for (const stage of workIn(step)) {
      if (!NO_PROJECT_HERE.some(([programs, complaint]) => programs.test(stage.program) && complaint.test(step.output)))
        continue;
      const from = folderOf(step, stage, session.cwd);
      const retry = laterSuccess(
        moment,
        (next, call) => next.name === stage.name && folderOf(call, next, session.cwd) !== from,
        4,
      );
      const folder = retry && folderOf(retry.call, retry.stage, session.cwd);
      if (!folder || !from) continue;
      // A missing script is about one command; a missing manifest is about all of the program's.
      const name = /script|No rule/i.test(step.output) ? stage.name : stage.program;
      const facts = { name, program: stage.program, folder, example: exampleOf(retry.stage, session.cwd) };
      if (from === '.' || folder === '.')
        return { lesson: `${name} ${from === '.'}`, facts, needs: from === '.' ? 1 : 2 };
    }
    return undefined;
  },

  write: ({ name, program, folder, example }, all) => ({
    category: 'strategy',
    domain: program,
    content:
      folder === '.'
        ? `${code(name)} works from the top of the repository, and fails in the subfolder where an earlier ${code('cd')} left the shell.`
        : `${code(name)} fails at the top of the repository. Run it from ${listOf(
            commonestFirst(all, (each) => each.folder)
              .slice(0, 3)
              .map(([each]) => code(each.folder)),
            'or',
          )}.`,
    trigger: `Running ${code(name)}`,
    steps: [
      folder === '.'
        ? `Go back to the top, then run ${code(example)}`
        : `From the top, run ${code(`(cd ${folder} && ${example})`)}`,
    ],
    negative_example: `${code(name)} ${folder === '.' ? 'in a subfolder' : 'at the top of the repository'}`,
    tags: [program, 'cd'],
    match: { program, ...(folder === '.' ? {} : { folder: '.' }) },
  }),
};
