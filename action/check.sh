#!/usr/bin/env bash
# Judges what differs from the base, so that a knowledge base's old faults fail no one's change.
set -euo pipefail

# A checkout has one commit by default, and the merge base lies further back.
if [[ $(git rev-parse --is-shallow-repository) == true ]]; then
  git fetch --quiet --no-tags --unshallow origin "$(git rev-parse HEAD)" '+refs/heads/*:refs/remotes/origin/*'
fi

# A new branch has no commit before its push, and a forced push may have dropped it.
if [[ -n $SINCE ]]; then
  since=$SINCE
elif [[ ${GITHUB_REF:-} == refs/pull/*/merge && $(git rev-parse HEAD) == "$GITHUB_SHA" ]] && git cat-file -e HEAD^2 2>/dev/null; then
  # A pull request is checked out as a merge into the base's tip, which can be newer than the event says.
  since=HEAD^1
elif [[ -n $BASE ]] && git cat-file -e "$BASE^{commit}" 2>/dev/null; then
  since=$BASE
else
  since=origin/${DEFAULT_BRANCH:-$GITHUB_REF_NAME}
fi

status=0
kbcheck check --since "$since" --format github || status=$?
if [[ -n ${GITHUB_STEP_SUMMARY:-} ]]; then
  kbcheck report --format markdown --since "$since" >>"$GITHUB_STEP_SUMMARY" || status=$?
fi
if [[ $FMT == true ]]; then
  kbcheck fmt --diff --since "$since" || status=$?
fi
hooks=({./,:/}{.claude,.codex,.agents,.cursor,.gemini,.github/hooks,hooks,skills})
if [[ $AUDIT == true ]] && ! git diff --quiet "$since..." -- "${hooks[@]}"; then
  kbcheck audit --format github || status=$?
fi
exit "$status"
