name: kbcheck
description: Check the links, anchors, frontmatter and punctuation that a change brings to a Markdown knowledge base
branding:
  icon: check-circle
  color: green

inputs:
  since:
    description: The revision to compare with. By default the base of the pull request, or the commit before the push
  working-directory:
    description: A folder of the knowledge base
    default: .
  fmt:
    description: Whether the changed lines must be formatted
    default: "true"
  audit:
    description: Whether to audit the hooks when the change touches them
    default: "true"
  version:
    description: The release to download, such as v0.1.0. By default the version of this action
  sha256:
    description: The checksum that the archive must have. By default the one in the release's SHA256SUMS
  releases:
    description: The address under which each release has a folder. By default this action's repository

runs:
  using: composite
  steps:
    - name: Install kbcheck
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/action/install.sh"
      env:
        VERSION: ${{ inputs.version }}
        SHA256: ${{ inputs.sha256 }}
        RELEASES: ${{ inputs.releases || format('{0}/{1}/releases/download', github.server_url, github.action_repository) }}
    - name: Check the change
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      run: bash "$GITHUB_ACTION_PATH/action/check.sh"
      env:
        SINCE: ${{ inputs.since }}
        BASE: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha || github.event.before }}
        DEFAULT_BRANCH: ${{ github.event.repository.default_branch }}
        FMT: ${{ inputs.fmt }}
        AUDIT: ${{ inputs.audit }}
