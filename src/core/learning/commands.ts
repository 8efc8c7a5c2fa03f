// What a shell command is for.
import { doesWork, flagsOf, isMultiline, isViewer, textOf, type Stage } from '../text/shell';
import type { Call } from '../transcripts/session';
import { perCall, stagesIn } from './moment';

export type Purpose = 'test' | 'lint' | 'build' | 'install';

const PURPOSES: [Purpose, RegExp][] = [
  [
    'install',
    /^(?:npm|pnpm|yarn|bun|pip3?|uv(?: pip)?|poetry|bundle|gem|brew|apt(?:-get)?|cargo|go|composer|mise|conda|winget|choco|python3? -m pip) (?:install|i|ci|add|sync|get|mod)\b/,
  ],
  ['test', /(?:^|[ :_-])(?:tests?|pytest|jest|vitest|mocha|rspec|phpunit|unittest|nextest|ctest|tox|e2e)(?:$|[ :_-])/],
  [
    'lint',
    /lint|(?:^|[ :_-])(?:typecheck|tsc|mypy|pyright|ruff|biome|prettier|black|vet|clippy|fmt|gofmt|format|check|verify|vale|rubocop)(?:$|[ :_-])/,
  ],
  ['build', /(?:^|[ :_-])(?:build|compile|make|gradlew?|mvnw?|webpack|cmake|gcc|javac|rustc)(?:$|[ :_-])/],
];

export function purposeOf(stage: Stage): Purpose | undefined {
  if (/^(?:test|git|gh|docker|ssh)$/.test(stage.program)) return undefined;
  // `npm --prefix web test`: the subcommand can stand behind flags.
  const name = isViewer(stage)
    ? ''
    : [stage.name, ...(stage.subcommand.length ? [] : stage.args.filter((arg) => /^[a-z:]+$/.test(arg)))].join(' ');
  return PURPOSES.find(([, pattern]) => pattern.test(name))?.[0];
}

/** A test, lint or build: when it fails, the fault is usually in the code and not in the call. */
export function isCheck(stage: Stage): boolean {
  const purpose = purposeOf(stage);
  return purpose !== undefined && purpose !== 'install';
}

/** Code written for this one call. */
export function isInlineScript({ program, args }: Stage): boolean {
  return (
    /^(?:python[\d.]*|py|node|ruby|perl|bun|deno|php|(?:ba|z)?sh|pwsh)$/.test(program) &&
    (!args.length || args.some((arg) => /^(?:-|-l?[cep]|--eval)$/.test(arg)))
  );
}

/** Asks a program about itself. Its failure is the answer, not a mistake. */
export function isProbe(stage: Stage): boolean {
  return stage.args.some((arg) => /^(?:--help|-h|help|--version|version)$/.test(arg));
}

/** A program run from a temporary or computed path is one under development, whose interface won't last. */
export function isScratchBuild(stage: Stage): boolean {
  return /^["']?(?:[/$]|[A-Za-z]:)/.test(stage.words.find((word) => !/^\w+=/.test(word)) ?? '');
}

/** The agent knew that it might fail. */
export function hasFallback(call: Call): boolean {
  return call.command?.includes('||') ?? false;
}

/** With a fallback, a filter or a discarded error stream, a part of the command can fail unseen. */
export function mayHideFailure({ command = '' }: Call): boolean {
  return /\|\||2> ?(?:\/dev\/null|\$null)|2>&1 *\| *(?:grep|rg|wc|Select-String)|\bif /.test(command);
}

export const workIn = perCall((call) => stagesIn(call).filter(doesWork));

export function changesFiles(call: Call): boolean {
  if (call.action === 'edit' || /^(?:Task|Agent)$/.test(call.tool)) return true;
  if (/(?:^|[^\d&>=-])>>? *(?!\/dev\/null|&)[\w.~/"$]/.test(call.command ?? '')) return true;
  return stagesIn(call).some(
    (stage) =>
      isInlineScript(stage) ||
      /^(?:mv|cp|rm|patch|tee|apply_patch)$/.test(stage.program) ||
      (stage.program === 'sed' && flagsOf(stage).includes('-i')) ||
      /^git (?:stash|checkout|restore|reset|pull|rebase|merge|apply|switch)/.test(stage.name),
  );
}

export function sameCommand(a: Stage, b: Stage): boolean {
  return textOf(a) === textOf(b);
}

/**
 * The ways of calling a program that a command shows. When one of them works, a tip that says it fails is out of date.
 */
export function formsOf(stage: Stage): string[] {
  const words = [stage.program, ...stage.subcommand];
  const names = words.map((_, i) => words.slice(0, i + 1).join(' '));
  const flags = flagsOf(stage);
  return [...names, ...names.slice(-2).flatMap((name) => flags.map((flag) => `${name} ${flag}`)), exactForm(stage)];
}

/** The command with its flags and variables, whatever its operands. */
export function exactForm(stage: Stage): string {
  const before = stage.words.slice(0, stage.words.length - stage.args.length - 1);
  const variables = before.flatMap((word) => /^\w+=|^sudo$/.exec(word) ?? []);
  return `=${[...variables, stage.name, ...flagsOf(stage).sort(), ...(isMultiline(stage) ? ['⏎'] : [])].join(' ')}`;
}
