" Vim syntax file for tvla3: paired and classic .tvp files, and .tvs structures.
if exists('b:current_syntax')
  finish
endif

" Everywhere. A directive is any word after %, so new ones need no change here.
syntax keyword tvpTodo contained TODO FIXME XXX
syntax match tvpNumber '\<\d\+\>'
syntax match tvpDirective '%\a\w*'
syntax match tvpSection '%%'
syntax match tvpOperator '<:\|==>\|<->\|->\|=>\|\~'
syntax match tvpKleene '\<1/2\>'
syntax match tvpQuantifier '\<\%(E\|A\|TC\)\ze\s*('
syntax region tvpString start='"' skip='\\.' end='"' oneline
syntax match tvpPreProc '^\s*#\s*\a\+'
syntax match tvpInclude '^\s*#\s*include\>' nextgroup=tvpLibrary skipwhite
syntax match tvpLibrary '<[^>]*>' contained
syntax keyword tvpBoolean true false null

" Classic files.
syntax keyword tvpRepeat foreach
syntax keyword tvpProperty abs nonabs unique function invfunction symmetric antisymmetric
syntax keyword tvpProperty reflexive antireflexive transitive acyclic pointer box auto

" Inside a class, E, A, TC and the properties are ordinary names, and % is the remainder.
syntax match tvpClass '%class\>' nextgroup=tvpHeader
syntax match tvpHeader '\_[^{]*' contained contains=tvpExtends,tvpComment nextgroup=tvpBlock
syntax region tvpBlock start='{' end='}' contained contains=@tvpCode,tvpBlock
syntax keyword tvpExtends contained extends
syntax keyword tvpType data int bool void struct
syntax keyword tvpModifier private protected synchronized
syntax keyword tvpStatement if else while do for break continue return new free assert require
syntax keyword tvpException throw try catch finally
syntax keyword tvpSelf this super
syntax cluster tvpCode contains=tvpType,tvpModifier,tvpStatement,tvpException,tvpSelf,
      \tvpBoolean,tvpNumber,tvpComment,tvpPreProc,tvpInclude,tvpString

syntax match tvpComment '//.*' contains=tvpTodo,tvpExpect,@Spell
syntax region tvpComment start='/\*' end='\*/' contains=tvpTodo,@Spell
syntax match tvpExpect 'expect: \a\+' contained
syntax sync fromstart

highlight default link tvpBoolean Boolean
highlight default link tvpClass Keyword
highlight default link tvpComment Comment
highlight default link tvpDirective Keyword
highlight default link tvpException Exception
highlight default link tvpExpect SpecialComment
highlight default link tvpExtends StorageClass
highlight default link tvpInclude Include
highlight default link tvpKleene Special
highlight default link tvpLibrary String
highlight default link tvpModifier StorageClass
highlight default link tvpNumber Number
highlight default link tvpOperator Operator
highlight default link tvpPreProc PreProc
highlight default link tvpProperty StorageClass
highlight default link tvpQuantifier Operator
highlight default link tvpRepeat Repeat
highlight default link tvpSection Special
highlight default link tvpSelf Identifier
highlight default link tvpStatement Statement
highlight default link tvpString String
highlight default link tvpTodo Todo
highlight default link tvpType Type

let b:current_syntax = 'tvp'
