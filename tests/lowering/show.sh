#!/usr/bin/env bash
# Fills in the examples of a page from real output, and prints the page: show.sh PAGE.md
# After "<!-- pass NAME OPTION... -->" comes passes/NAME.cl, lowered with that pass off and on.
# NAME may end in ":FIRST-LAST", for only those source lines.
# After "<!-- lower FIRST-LAST FILE OPTION... -->" comes the code for those source lines.
set -euo pipefail
here=$(dirname "$0")

# Prints the labels and instructions of source lines $1 to $2, with comments cut down to roles.
code_for_lines() {
    awk -v first="$1" -v last="$2" '
        /^\.L/ { labels = labels $0 "\n" }
        match($0, / *; \[[0-9]+:/) {
            line = substr($0, RSTART) ; sub(/.*; \[/, "", line)
            role = line; sub(/^[0-9:]+ ?/, "", role); sub(/ ?(#[0-9]+)?\].*/, "", role)
            code = substr($0, 1, RSTART - 1)
            if (line + 0 >= first && line + 0 <= last && code !~ /s_waitcnt/)
                printf (role == "" ? "%s%s%s\n" : "%s%-48s ; %s\n"), labels, code, role
            labels = ""
        }'
}

show_pass() {
    local file=$here/passes/${1%:*}.cl
    local pass=$(sed -n '1s/.*: //p' "$file") lines=4-$(($(wc -l <"$file") - 1))
    [[ $1 != *:* ]] || lines=${1#*:}
    local first=${lines%-*} last=${lines#*-}
    echo '```diff'
    sed -n "${first},${last}s|^    | // |p" "$file"
    diff -U 99 <(wavesim lower "$file" "${@:2}" --disable "$pass" | code_for_lines "$first" "$last") \
        <(wavesim lower "$file" "${@:2}" | code_for_lines "$first" "$last") | tail -n +4 || true
    echo '```'
}

show_lines() {
    local first=${1%-*} last=${1#*-} file=$here/../../$2
    echo '```'
    sed -n "${first},${last}s|^    |// |p" "$file"
    wavesim lower "$file" "${@:3}" | code_for_lines "$first" "$last"
    echo '```'
}

fences_to_skip=0
while IFS= read -r line; do
    if ((fences_to_skip)); then
        [[ $line != '```'* ]] || fences_to_skip=$((fences_to_skip - 1))
        continue
    fi
    printf '%s\n' "$line"
    read -r opening kind rest <<<"${line%-->}"
    [[ $opening == '<!--' && $kind == @(pass|lower) ]] || continue
    read -r -a words <<<"$rest"
    if [[ $kind == pass ]]; then show_pass "${words[@]}"; else show_lines "${words[@]}"; fi
    fences_to_skip=2
done <"$1"
