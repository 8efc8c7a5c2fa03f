id: starter-exit-status
category: strategy
priority: medium
domain: shell
content: A pipeline reports the status of its last command, so `npm test | tail` succeeds even when the tests fail.
trigger: Piping a test, lint or build into tail, head or tee
steps:
  - Put `set -o pipefail;` in front of the pipeline
negative_example: Taking exit status 0 after a pipe as proof that the check passed
tags: [shell, pipefail]
