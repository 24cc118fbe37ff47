#!/bin/sh
[ -n "${AFK_HOOK_LF:-}" ] || AFK_HOOK_LF=1 exec sh -c "$(tr -d '\r' <"$0")" "$0" # git may check this file out with CRLF.
# Makes /afk-worker and the skills that it calls available in cloud runs. Written by `afk setup`.
# A cloud run starts from a bare clone with no plugins; on your own machine this does nothing.
set -eu

[ "${CLAUDE_CODE_REMOTE:-}" = true ] || exit 0

# To pin the pack, set this variable in the cloud environment, or put a tag or a full commit id in place of HEAD.
ref=${ZSL_SUPERPOWERS_REF:-HEAD}
source=https://github.com/ZunoSmartLabs/zsl-superpowers
pack=$HOME/.cache/afk/zsl-superpowers
skills=$HOME/.claude/skills

# Claude Code reads this hook's stdout, so git talks to stderr.
git init --quiet "$pack" >&2
GIT_TERMINAL_PROMPT=0 git -C "$pack" fetch --quiet --depth 1 -- "$source" "$ref" >&2
git -C "$pack" checkout --quiet --force --detach FETCH_HEAD >&2

mkdir -p "$skills"
for skill in "$pack"/skills/*/*/; do
  [ -f "${skill}SKILL.md" ] || continue
  link=$skills/$(basename "$skill")
  [ -e "$link" ] || ln -sf "${skill%/}" "$link"
done

# Without this, the skills would appear only in the next session.
echo '{"hookSpecificOutput":{"hookEventName":"SessionStart","reloadSkills":true}}'
