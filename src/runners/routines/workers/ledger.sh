#!/bin/sh
[ -n "${AFK_LEDGER_LF:-}" ] || AFK_LEDGER_LF=1 exec sh -c "$(tr -d '\r' <"$0")" "$0" "$@" # git may check this file out with CRLF.
# The worker's side of afk's ledger, the afk-runs branch on origin.
# Version 2. Written by `afk setup`, which replaces this file when it differs.
#
# It uses git plumbing alone, so the checkout, the index and HEAD stay as they are.
# Exit status: 0 recorded, 1 refused, 2 wrong arguments, 3 origin could not be read or written.
set -euf
LC_ALL=C
export LC_ALL

BRANCH=refs/heads/afk-runs
MAX_STALLS=4
MAX_SECONDS_LATE=7200
MAX_TEXT_BYTES=65536
LF='
'

fail() {
  printf 'ledger.sh: %s\n' "$2" >&2
  exit "$1"
}

usage() {
  fail 2 "$1
usage: ledger.sh start NIGHT PRD
       ledger.sh finish NIGHT PRD OUTCOME [--pr URL] [--closed REFS] [--left REFS] [--needs-info REFS]
                 [--branch NAME] [--rca-file FILE] [--question SLICE FILE]...
       ledger.sh miss NIGHT PRD REASON
OUTCOME is success, halt-3a, halt-3d, halt-3e, refusal-1d or coverage-4b. REFS is a list such as 01,02."
}

# The value of a field of the entry, or of the entry in file $2. An indented line belongs to a block, and is no field.
field() {
  awk -v key="$1:" '
    index($0, key) == 1 { $0 = substr($0, length(key) + 1); gsub(/^[ \t"]+|[ \t\r"]+$/, ""); print; exit }
  ' "${2:-$tmp/before}"
}

# The entry, with each field that stands in $tmp/fields replaced. New fields go before run-ts.
with_fields() {
  awk '
    function key(line) { return match(line, /^[a-z-]+:/) ? substr(line, 1, RLENGTH) : "" }
    function flush(  i) { for (i = 1; i <= n; i++) if (!(order[i] in had) && !(order[i] in put)) emit(order[i]) }
    function emit(name) { if (!(name in put)) printf "%s", text[name]; put[name] }
    FNR == 1 { file++ }
    file == 1 { if (key($0) != "") order[++n] = name = key($0); text[name] = text[name] $0 "\n"; next }
    file == 2 { had[key($0)]; next }
    replaced && /^[ \t]/ { next }
    key($0) == "run-ts:" { flush() }
    { replaced = (key($0) in text); if (replaced) emit(key($0)); else print }
    END { flush() }
  ' "$tmp/fields" "$tmp/before" "$tmp/before"
}

# How long ago the entry's slot was; nothing if it has none. `date` has no portable way to read a time.
seconds_late() {
  awk -v now="${now%Z}" '
    function seconds(time,  t, year, month, days) {
      split(time, t, /[-T:]/)
      year = t[1] - (t[2] + 0 <= 2)
      month = (t[2] + 9) % 12
      days = year * 365 + int(year / 4) - int(year / 100) + int(year / 400) + int((153 * month + 2) / 5) + t[3]
      return days * 86400 + t[4] * 3600 + t[5] * 60 + t[6]
    }
    /^(trigger|slot):/ && match($0, /[0-9][0-9][0-9][0-9]-[0-9][0-9]-[0-9][0-9]T[0-9][0-9]:[0-9][0-9]:[0-9][0-9]/) {
      printf "%.0f\n", seconds(now) - seconds(substr($0, RSTART, RLENGTH))
      exit
    }
  ' "$tmp/before"
}

# Standard input as a JSON string on one line.
json() {
  printf '"%s"' "$(tr '\t' ' ' | tr -d '\000-\010\013-\037' | sed -e 's/\\/\\\\/g' -e 's/"/\\"/g' -e '$!s/$/\\n/' | tr -d '\n')"
}

# The ids in a list such as "01, #02", one on each line. A PRD may be its own slice, and its id may hold a space.
ids() {
  if [ "$1" = "$prd" ]; then printf '%s\n' "$1"; else printf '%s\n' "$1" | tr -s ',[:space:]' '[\n*]'; fi |
    sed -e 's/^#*//' -e '/^-\{0,1\}$/d'
}

# The ids on standard input as "#01, #02", or as a JSON list where one is more than a number.
refs() {
  awk '$0 != "" && !seen[$0]++' >"$tmp/refs"
  if grep -Evq '^[0-9]+[a-z]?$' "$tmp/refs"; then
    json <"$tmp/refs" | sed -e 's/\\n/","/g' -e 's/.*/[&]/'
  else
    sed 's/^/#/' "$tmp/refs" | paste -s -d , - | sed 's/,/, /g'
  fi
}

# The file's text. One that is too long keeps its start and its end, cut between two characters of UTF-8.
cut_to_fit() {
  tr -d '\000' <"$1" >"$tmp/text"
  size=$(($(wc -c <"$tmp/text")))
  if [ "$size" -le "$MAX_TEXT_BYTES" ]; then
    cat "$tmp/text"
    return
  fi
  half=$((MAX_TEXT_BYTES / 2 - 32))
  first=$(printf '[\300-\377]') later=$(printf '[\200-\277]')
  printf '%s\n[... about %s bytes cut ...]\n' \
    "$(dd if="$tmp/text" bs="$half" count=1 2>/dev/null | sed "\$s/$first$later*\$//")" "$((size - 2 * half))"
  tail -c "$half" "$tmp/text" | sed "1s/^$later*//"
}

readable() {
  if [ -d "$1" ] || [ ! -r "$1" ]; then usage "cannot read $1"; fi
}

# Success is refused while a merge is unfinished, or the run's branch has commits that origin lacks.
check_pushed() {
  if git rev-parse --quiet --verify MERGE_HEAD >/dev/null; then
    fail 2 "a merge is unfinished. Commit and push it, or record a halt."
  fi
  name=${branch:-$(field branch)}
  head=$(git rev-parse --quiet --verify "refs/heads/$name") || return 0
  listing=$(git ls-remote origin "refs/heads/$name") || fail 3 "origin could not be read"
  pushed=${listing%%[!0-9a-f]*}
  if [ -n "$pushed" ]; then
    # A commit that this clone lacks was pushed by somebody else since.
    git cat-file -e "$pushed" 2>/dev/null || return 0
    if git merge-base --is-ancestor "$head" "$pushed"; then return 0; fi
  fi
  fail 2 "origin lacks commits of $name. Push them, or name the branch that has them with --branch, or record a halt."
}

# Leaves in $tmp/base the newest run up to this night that built slices of PRD $1, or nothing. A cancelled booking is
# no run, and neither is a follow-up that did not start.
find_base() {
  git ls-tree -r -z --name-only "$tip" .afk-runs | tr '\000' '\n' | ID=$1 awk -F / -v night="$night" '
    $2 > night { next }
    NF == 3 && $3 == ENVIRON["ID"] ".md" { print $2, 1000000, $0 }
    NF == 4 && match($4, /\.[0-9]+\.md$/) && substr($4, 1, RSTART - 1) == ENVIRON["ID"] "" {
      print $2, substr($4, RSTART + 1, RLENGTH - 4), $0
    }
  ' | sort -k 1,1r -k 2,2nr | cut -d ' ' -f 3- >"$tmp/runs"
  while IFS= read -r run_path; do
    git cat-file blob "$tip:$run_path" >"$tmp/base"
    case $(field claim "$tmp/base")/$(field outcome "$tmp/base")/$(field missed "$tmp/base")/$(field todo "$tmp/base") in
      tracking/pending//* | scheduled/pending/*slices | tracking/pending/*slices) ;;
      */ | */- | *slices) return ;;
    esac
  done <"$tmp/runs"
  : >"$tmp/base"
}

# Prints why a build that is stacked on another PRD cannot start, or nothing.
why_missed() {
  after=$(field after)
  : >"$tmp/base"
  case $after/$(field todo) in /* | -/* | */[a-z]*) return 0 ;; esac
  find_base "$after"
  case $(field outcome "$tmp/base")/$(field claim "$tmp/base") in
    success/*) return ;;
    pending/in-progress) how='has not finished' ;;
    pending/* | /) how='did not run' ;;
    *) how="halted ($(field outcome "$tmp/base"))" ;;
  esac
  printf 'It builds on PRD %s, which %s.' "$after" "$how"
}

miss_fields() {
  subject="miss $prd"
  printf 'claim: tracking\nmissed: %s\nrun-ts: -\n' "$(printf '%s' "$1" | json)" >"$tmp/fields"
}

start_fields() {
  missed=$(why_missed)
  subject="start $prd"
  printf 'claim: in-progress\nstarted: %s\nrun-ts: %s\n' "$now" "$now" >"$tmp/fields"
  [ -z "$missed" ] || miss_fields "$missed"
}

recorded() {
  [ -z "$missed" ] || fail 1 "$missed The run of $prd is recorded as missed. Stop."
  printf 'Recorded: %s\n' "$subject"
  if [ -s "$tmp/base" ]; then printf 'The branch that it builds on: %s\n' "$(field branch "$tmp/base")"; fi
  exit 0
}

check_entry() {
  case $(field reconciled) in
    '' | -) ;;
    *) fail 1 "$prd has been released. Stop." ;;
  esac
  case $(field outcome) in
    '' | - | pending) ;;
    *) fail 1 "$prd already has the outcome $(field outcome). Stop." ;;
  esac
  [ "$(field claim)" = "$expected" ] || fail 1 "the claim on $prd is '$(field claim)', not '$expected'. Stop."
  if [ "$action" = start ]; then
    late=$(seconds_late)
    [ -n "$late" ] || fail 1 "$path has no slot. Stop."
    [ "$late" -le "$MAX_SECONDS_LATE" ] || fail 1 "the slot of $prd was over 2 hours ago. Stop."
  fi
  [ "$outcome" != success ] || check_pushed
}

# Prints a new commit on top of the ledger's tip.
build_commit() (
  GIT_INDEX_FILE=$tmp/index
  export GIT_INDEX_FILE
  with_fields >"$tmp/after" &&
    blob=$(git hash-object -w --stdin <"$tmp/after") &&
    git read-tree "$tip" &&
    git update-index --add --cacheinfo 100644 "$blob" "$path" &&
    tree=$(git write-tree) &&
    git commit-tree ${sign:+"$sign"} -p "$tip" -m "chore(afk): $subject" -m "Afk-Run: $run" "$tree"
)

[ $# -ge 3 ] || usage "too few arguments"
action=$1 night=$2 prd=$3
shift 3
case $night in
  [0-9][0-9][0-9][0-9]-[0-9][0-9]-[0-9][0-9]) ;;
  *) usage "NIGHT must be a date such as 2027-01-14" ;;
esac
case $prd in
  '' | */* | *[[:cntrl:]]*) usage "PRD must be the id of a PRD" ;;
esac
path=.afk-runs/$night/$prd.md

# Without this, two workers in the same second would build the same commit, and both pushes would succeed.
run=$(od -An -N12 -tx1 /dev/urandom | tr -d ' \n')
[ -n "$run" ] || fail 3 "/dev/urandom cannot be read"
tip=refs/afk-worker/$run
tmp=$(mktemp -d)
trap 'rm -rf "$tmp"; git update-ref -d "$tip" 2>/dev/null || true' EXIT
trap 'exit 130' INT TERM HUP
now=$(date -u +%Y-%m-%dT%H:%M:%SZ)
outcome=''

case $action in
  start)
    [ $# -eq 0 ] || usage "start takes no options"
    expected=scheduled
    ;;
  miss)
    if [ $# -ne 1 ] || [ -z "$1" ]; then usage "miss needs a REASON, in quotes"; fi
    expected=in-progress
    miss_fields "$1"
    ;;
  finish)
    [ $# -ge 1 ] || usage "finish needs an OUTCOME"
    outcome=$1 pr='' closed='' left='' needs_info='' branch='' rca_file='' questions=''
    shift
    case $outcome in
      success) claim='done' ;;
      halt-3e) claim=in-progress ;;
      halt-3a | halt-3d | refusal-1d | coverage-4b) claim=tracking ;;
      *) usage "unknown outcome: $outcome" ;;
    esac
    while [ $# -gt 0 ]; do
      [ $# -ge 2 ] || usage "$1 needs a value"
      case $1 in
        --pr) pr=$2 ;;
        --closed) closed=$(ids "$2" | refs) ;;
        --left) left=$(ids "$2" | refs) ;;
        --needs-info) needs_info="$needs_info$(ids "$2")$LF" ;;
        --branch) branch=$2 ;;
        --rca-file) readable "$2" && rca_file=$2 ;;
        --question)
          [ $# -ge 3 ] || usage "--question needs a SLICE and a FILE"
          readable "$3"
          slice=$(ids "$2")
          case $slice in *"$LF"*) usage "--question takes one SLICE" ;; esac
          needs_info=$needs_info$slice$LF
          slice=$(printf '%s' "$slice" | json)
          questions="$questions${questions:+,}{\"slice\":$slice,\"question\":$(cut_to_fit "$3" | json)}"
          shift
          ;;
        *) usage "unknown option: $1" ;;
      esac
      shift 2
    done
    needs_info=$(printf '%s' "$needs_info" | refs)
    if [ "$outcome" = success ] && [ -n "$needs_info$questions" ]; then
      usage "a run that asks, or leaves a slice that failed, is a halt-3d"
    fi
    case $pr in
      *[[:space:][:cntrl:]]*) usage "--pr must be one URL" ;;
    esac
    [ -z "$branch" ] || git check-ref-format "refs/heads/$branch" || usage "--branch must be the name of a branch"
    expected=in-progress subject="finish $prd with $outcome"
    {
      printf 'claim: %s\noutcome: %s\npr: %s\nslices-closed: %s\n' "$claim" "$outcome" "${pr:--}" "${closed:--}"
      [ -z "$left" ] || printf 'slices-left: %s\n' "$left"
      [ -z "$branch" ] || printf 'branch: %s\n' "$branch"
      if [ -n "$questions" ]; then
        printf 'cause: question\nquestions: [%s]\n' "$questions"
      elif [ "$outcome" = halt-3d ]; then
        echo 'cause: slice-failed'
      fi
      case $needs_info in
        '') ;;
        '['*) printf 'slices-needs-info: %s\n' "$needs_info" ;;
        *) printf 'slices-needs-info:\n' && printf '%s\n' "$needs_info" | tr -d ' ' | tr , '\n' | sed 's/^/  - /' ;;
      esac
      if [ -n "$rca_file" ]; then
        echo 'rca: |'
        cut_to_fit "$rca_file" | awk '{ sub(/\r$/, ""); gsub(/\r/, "\n  "); print "  " $0 }'
      fi
      printf 'run-ts: %s\n' "$now"
    } >"$tmp/fields"
    ;;
  *) usage "unknown command: $action" ;;
esac

root=$(git rev-parse --show-toplevel) || fail 2 "run this inside the clone"
cd "$root"
if ! git var GIT_AUTHOR_IDENT >/dev/null 2>&1 || ! git var GIT_COMMITTER_IDENT >/dev/null 2>&1; then
  GIT_AUTHOR_NAME='afk worker' GIT_AUTHOR_EMAIL=worker@afk.invalid
  GIT_COMMITTER_NAME=$GIT_AUTHOR_NAME GIT_COMMITTER_EMAIL=$GIT_AUTHOR_EMAIL
  export GIT_AUTHOR_NAME GIT_AUTHOR_EMAIL GIT_COMMITTER_NAME GIT_COMMITTER_EMAIL
fi
GIT_TERMINAL_PROMPT=0
export GIT_TERMINAL_PROMPT
# commit-tree does not read this setting by itself.
sign=''
[ "$(git config --bool commit.gpgsign)" != true ] || sign=-S

commit='' missed='' base='' attempt=0 stalls=0
while [ "$stalls" -lt "$MAX_STALLS" ] && [ "$attempt" -lt 50 ]; do
  attempt=$((attempt + 1))
  previous=$base
  if git fetch --quiet --no-tags --no-recurse-submodules --refmap= origin "+$BRANCH:$tip" 2>"$tmp/error"; then
    # A push can land although its reply is lost.
    if [ -n "$commit" ] && git merge-base --is-ancestor "$commit" "$tip"; then recorded; fi
    base=$(git rev-parse "$tip")
    git cat-file blob "$tip:$path" >"$tmp/before" 2>/dev/null || fail 1 "the ledger has no $path. Stop."
    check_entry
    if [ "$base" != "$previous" ]; then
      [ "$action" != start ] || start_fields
      commit=$(build_commit) || fail 3 "the ledger commit could not be made"
    fi
    if git push --quiet --no-verify origin "$commit:$BRANCH" 2>"$tmp/error"; then recorded; fi
  fi
  # A tip that has moved is a lost race, and worth another try at once. Anything else needs time.
  if [ "$base" = "$previous" ]; then
    stalls=$((stalls + 1))
    [ "$stalls" -eq "$MAX_STALLS" ] || sleep "$stalls"
  fi
done
fail 3 "the afk-runs branch on origin could not be updated:
$(cat "$tmp/error")"
