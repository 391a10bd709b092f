# The program answers from its own tables. Where it has no answer, file names are completed.
function __crashwindow_complete
    set -l words (commandline --current-process --tokenize --cut-at-cursor)
    set -l typed (commandline --current-token --cut-at-cursor)
    $words[1] complete -- $words[2..] "$typed" 2>/dev/null
end
complete --command crashwindow --arguments '(__crashwindow_complete)'
complete --command crashwindow --no-files --condition '__crashwindow_complete | string length --quiet'
