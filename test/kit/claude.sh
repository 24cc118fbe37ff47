#!/bin/bash
# The process of the stand-in `claude`, whose other half is claude.mjs. Its first line describes this process, and an
# empty line ends its input. Where it is to fail, claude.mjs leaves a file with its last words.
exec 3<>"/dev/tcp/127.0.0.1/${STAND_IN_CLAUDE##*:}" || exit 1
printf 'GET / HTTP/1.1\r\nHost: claude\r\nConnection: upgrade\r\nUpgrade: claude\r\n\r\n' >&3
printf '%s\0' "$0.$$" "$PWD" "${!ANTHROPIC_*} ${!CLAUDE_CODE_*}" "$@" >&3
{ echo; /bin/cat; echo; } <&0 >&3 2>/dev/null &
/bin/cat <&3
[ ! -f "$0.$$" ] || . "$0.$$"
