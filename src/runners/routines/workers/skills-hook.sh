#!/bin/sh
# Makes /afk-worker and the skills that it calls available in cloud runs. Written by `afk setup`.
# A cloud run starts from a bare clone with no plugins; on your own machine this does nothing.
set -eu

[ "${CLAUDE_CODE_REMOTE:-}" = true ] || exit 0

source=https://github.com/ZunoSmartLabs/zsl-superpowers
pack=$HOME/.cache/afk/zsl-superpowers
skills=$HOME/.claude/skills

# A SessionStart hook's stdout goes into the model's context, so git talks to stderr.
if [ ! -d "$pack/.git" ]; then
  GIT_TERMINAL_PROMPT=0 git clone --quiet --depth 1 "$source" "$pack" >&2
fi

mkdir -p "$skills"
for skill in "$pack"/skills/*/*/; do
  [ -f "${skill}SKILL.md" ] || continue
  link=$skills/$(basename "$skill")
  [ -e "$link" ] || ln -sf "${skill%/}" "$link"
done
