function __linnet_complete
    set --local words (commandline --current-process --tokenize --cut-at-cursor)
    set --local last (commandline --current-token --cut-at-cursor)
    $words[1] __complete $words[2..] "$last" 2>/dev/null
end
complete --command linnet --arguments '(__linnet_complete)'
complete --command linnet --no-files --condition 'count (__linnet_complete) >/dev/null'
