id: starter-no-prompts
category: recovery
priority: medium
domain: git
content: An agent's shell has no one at the keyboard, so a git command that opens an editor hangs until it times out.
trigger: Continuing a rebase, merging, or amending a commit
steps:
  - Pass `--no-edit` or `-m` where the command has them
  - Otherwise put `GIT_EDITOR=true` in front, as in `GIT_EDITOR=true git rebase --continue`
negative_example: "`git rebase -i`, or `git commit` with no message"
tags: [git, rebase, editor]
