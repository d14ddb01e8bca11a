autocmd BufRead,BufNewFile *.tvp,*.tvs setlocal filetype=tvp
