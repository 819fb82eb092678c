#!/usr/bin/env bash
# Runs a transcript: transcript.sh WAVESIM FILE.test
#
#   # text       a comment
#   needs CMD    skip the test if CMD is missing (under CI, fail instead)
#   file NAME    write the "| " lines that follow to NAME
#   $ COMMAND    run it in bash, in a scratch folder, with wavesim on the PATH;
#                $ROOT is the project, and $HERE the transcript's folder
#   > TEXT       the command's output, both streams, holds TEXT after the previous match
#   ! TEXT       it holds TEXT nowhere
#   ? N          its exit status is N; without this line, it must be 0
set -u
PATH="$(dirname "$(realpath "$1")"):$PATH"
transcript=$(realpath "$2")
project=$(realpath "$(dirname "$0")/../..")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
# Through a link, so that the transcripts work unquoted in a checkout whose path has spaces.
ROOT=$scratch/project
HERE=$ROOT/$(realpath --relative-to "$project" "$(dirname "$transcript")")
export PATH HERE ROOT NO_COLOR=1
ln -s "$project" "$ROOT" && mkdir "$scratch/work" && cd "$scratch/work" || exit 1

failures=0 number=0 command='' output='' unmatched='' status=0 wanted=0 target=''

fail() {
    printf '%s:%d: %s\n$ %s\n%s\n\n' "$transcript" "$number" "$1" "$command" "${output:0:4000}"
    failures=$((failures + 1))
}

check_status() {
    ((status == wanted)) || fail "the exit status is $status, not $wanted"
    status=0 wanted=0
}

while IFS= read -r line || [[ $line ]]; do
    number=$((number + 1))
    text=${line:2}
    case $line in
    '' | '#'*) ;;
    'needs '*)
        command -v "${line#needs }" >/dev/null && continue
        echo "${line#needs } is not installed"
        [[ ${CI:-} ]] && exit 1
        exit 77
        ;;
    'file '*)
        target=${line#file }
        mkdir -p "$(dirname "$target")"
        : >"$target"
        ;;
    '|' | '| '*) printf '%s\n' "$text" >>"$target" ;;
    '$ '*)
        check_status
        command=$text
        output=$(bash -o pipefail -c "$command" 2>&1 </dev/null)
        status=$? unmatched=$output
        ;;
    '> '*) if [[ $unmatched =~ "$text"(.*) ]]; then unmatched=${BASH_REMATCH[1]}; else fail "missing: $text"; fi ;;
    '! '*) [[ $output != *"$text"* ]] || fail "unwanted: $text" ;;
    '? '*) wanted=$text ;;
    *) fail "not a line of a transcript: $line" ;;
    esac
done <"$transcript"
check_status
((failures == 0))
