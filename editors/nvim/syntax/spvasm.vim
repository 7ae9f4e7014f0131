if exists('b:current_syntax')
  finish
endif
let b:current_syntax = 'spvasm'

syntax match spvasmEnumerant /\<\a\w*\>/
syntax match spvasmOpcode /\<Op\u\w*\>/
syntax match spvasmNumber /[-!]\?\<\d[[:alnum:].+-]*/
syntax match spvasmId /%\S\+/
syntax region spvasmString start=/"/ skip=/\\./ end=/"/
syntax match spvasmComment /;.*/

highlight default link spvasmEnumerant Constant
highlight default link spvasmOpcode Statement
highlight default link spvasmNumber Number
highlight default link spvasmId Identifier
highlight default link spvasmString String
highlight default link spvasmComment Comment
