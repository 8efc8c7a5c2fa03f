id: starter-lock-file
category: strategy
priority: medium
domain: dependencies
content: The lock file names the package manager. Installing with another one writes a second lock file and resolves other versions.
trigger: Installing or adding a dependency
steps:
  - Look for `pnpm-lock.yaml`, `yarn.lock`, `bun.lock`, `uv.lock` or `poetry.lock`, and use that tool
negative_example: "`npm install` or `pip install` out of habit"
tags: [npm, pnpm, yarn, pip, install]
