#!/bin/sh
# The state that every scenario starts from: two teachers and two catalog revisions.
# The argument, if any, is the program to use in place of `practice`.
set -e
practice=${1:-practice}
"$practice" admin migrate
"$practice" admin add-teacher ada ada-token
"$practice" admin add-teacher ben ben-token
"$practice" admin publish-catalog scales arpeggios
"$practice" admin publish-catalog scales arpeggios sight-reading
