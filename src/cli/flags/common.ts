// What the declarations of several commands share.

type Run = (...args: never[]) => Promise<void> | void;

/** Commander's arguments are untyped. Each command file declares what it takes. */
export function action(load: () => Promise<{ run: Run }>): (...args: unknown[]) => Promise<void> {
  return async (...args) => (await load()).run(...(args as never[]));
}

export const TIP_ID = ['<id>', "a tip's id, or its last four or more characters"] as const;
export const DRY_RUN = ['--dry-run', 'show what would change, and change nothing'] as const;
export const NO_MODEL = ['--no-model', 'use no model, even if one is set up'] as const;
export const JSON_OUTPUT = ['--json', 'print JSON'] as const;
export const DOMAIN = ['--domain <name>', 'the domain of new tips'] as const;
