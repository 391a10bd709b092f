#compdef crashwindow
# The program answers from its own tables. Where it has no answer, file names are completed.
local -a answers
answers=(${(f)"$(${~words[1]} complete -- "${(@)words[2,CURRENT]}" 2>/dev/null)"})
compadd -a answers || _files
