#!/bin/sh
# The worker's side of afk's ledger, the afk-runs branch on origin.
# Written by `afk setup`, which replaces this file when it differs.
#
# It uses git plumbing alone, so the checkout, the index and HEAD stay as they are.
# Exit status: 0 recorded, 1 refused, 2 wrong arguments, 3 origin could not be read or written.
set -euf
LC_ALL=C
export LC_ALL

BRANCH=refs/heads/afk-runs
MAX_STALLS=4
MAX_SECONDS_LATE=7200

fail() {
  printf 'ledger.sh: %s\n' "$2" >&2
  exit "$1"
}

usage() {
  fail 2 "$1
usage: ledger.sh start NIGHT PRD
       ledger.sh finish NIGHT PRD OUTCOME [--pr URL] [--closed REFS] [--needs-info REFS] [--rca-file FILE]
OUTCOME is success, halt-3a, halt-3d, halt-3e, refusal-1d or coverage-4b. REFS is a list such as 01,02."
}

# The value of a field of the entry. An indented line belongs to a block such as the RCA, and is no field.
field() {
  awk -v key="$1:" 'index($0, key) == 1 { sub(/\r$/, ""); $0 = substr($0, length(key) + 1); print $1; exit }' "$tmp/before"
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
  awk -v now="$(date -u +%Y-%m-%dT%H:%M:%S)" '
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

# "01, #02" as one "#ref" to a line.
refs() {
  printf '%s\n' "$1" | tr -s ',[:space:]' '[\n*]' | sed -e 's/^#*//' -e '/^$/d' -e 's/^/#/'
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
    git commit-tree -p "$tip" -m "$subject" -m "Afk-Run: $run" "$tree"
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

case $action in
  start)
    [ $# -eq 0 ] || usage "start takes no options"
    expected=scheduled subject="Start $prd"
    echo 'claim: in-progress' >"$tmp/fields"
    ;;
  finish)
    [ $# -ge 1 ] || usage "finish needs an OUTCOME"
    outcome=$1 pr='' closed='' needs_info='' rca_file=''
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
        --closed) closed=$(refs "$2" | paste -s -d , - | sed 's/,/, /g') ;;
        --needs-info) needs_info=$(refs "$2") ;;
        --rca-file) rca_file=$2 ;;
        *) usage "unknown option: $1" ;;
      esac
      shift 2
    done
    case $pr in
      *[[:space:][:cntrl:]]*) usage "--pr must be one URL" ;;
    esac
    if [ -n "$rca_file" ] && { [ -d "$rca_file" ] || [ ! -r "$rca_file" ]; }; then
      usage "cannot read $rca_file"
    fi
    expected=in-progress subject="Finish $prd: $outcome"
    {
      printf 'claim: %s\noutcome: %s\npr: %s\nslices-closed: %s\n' "$claim" "$outcome" "${pr:--}" "${closed:--}"
      if [ -n "$needs_info" ]; then
        echo 'slices-needs-info:'
        printf '%s\n' "$needs_info" | sed 's/^/  - /'
      fi
      if [ -n "$rca_file" ]; then
        echo 'rca: |'
        tr -d '\000' <"$rca_file" | awk '{ sub(/\r$/, ""); gsub(/\r/, "\n  "); print "  " $0 }'
      fi
    } >"$tmp/fields"
    ;;
  *) usage "unknown command: $action" ;;
esac
date -u '+run-ts: %Y-%m-%dT%H:%M:%SZ' >>"$tmp/fields"

root=$(git rev-parse --show-toplevel) || fail 2 "run this inside the clone"
cd "$root"
if ! git var GIT_AUTHOR_IDENT >/dev/null 2>&1 || ! git var GIT_COMMITTER_IDENT >/dev/null 2>&1; then
  GIT_AUTHOR_NAME='afk worker' GIT_AUTHOR_EMAIL=worker@afk.invalid
  GIT_COMMITTER_NAME=$GIT_AUTHOR_NAME GIT_COMMITTER_EMAIL=$GIT_AUTHOR_EMAIL
  export GIT_AUTHOR_NAME GIT_AUTHOR_EMAIL GIT_COMMITTER_NAME GIT_COMMITTER_EMAIL
fi
GIT_TERMINAL_PROMPT=0
export GIT_TERMINAL_PROMPT

commit='' base='' attempt=0 stalls=0
while [ "$stalls" -lt "$MAX_STALLS" ] && [ "$attempt" -lt 50 ]; do
  attempt=$((attempt + 1))
  previous=$base
  if git fetch --quiet --no-tags --no-recurse-submodules --refmap= origin "+$BRANCH:$tip" 2>"$tmp/error"; then
    # A push can land although its reply is lost.
    if [ -n "$commit" ] && git merge-base --is-ancestor "$commit" "$tip"; then
      printf '%s: recorded\n' "$subject"
      exit 0
    fi
    base=$(git rev-parse "$tip")
    git cat-file blob "$tip:$path" >"$tmp/before" 2>/dev/null || fail 1 "the ledger has no $path. Stop."
    check_entry
    if [ "$base" != "$previous" ]; then
      commit=$(build_commit) || fail 3 "the ledger commit could not be made"
    fi
    if git push --quiet --no-verify origin "$commit:$BRANCH" 2>"$tmp/error"; then
      printf '%s: recorded\n' "$subject"
      exit 0
    fi
  fi
  # A tip that has moved is a lost race, and worth another try at once. Anything else needs time.
  if [ "$base" = "$previous" ]; then
    stalls=$((stalls + 1))
    [ "$stalls" -eq "$MAX_STALLS" ] || sleep "$stalls"
  fi
done
fail 3 "the afk-runs branch on origin could not be updated:
$(cat "$tmp/error")"
