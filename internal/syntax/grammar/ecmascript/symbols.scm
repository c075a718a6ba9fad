; What JavaScript and TypeScript share. Class fields differ in name, so each has its own.

["export" "default" "const" "let" "var" (decorator)] @prefix
[(arrow_function) (function_expression) (generator_function) (for_statement) (if_statement) (try_statement)
 (for_in_statement) (while_statement) (switch_statement) (class_static_block)] @local

(function_declaration name: (_) @name body: (_) @body) @function
(generator_function_declaration name: (_) @name body: (_) @body) @function
(class_declaration name: (_) @name body: (_) @body) @class
(method_definition name: (_) @name body: (_) @body) @method

(export_statement "default" @name value: [(arrow_function body: (_) @body) (function_expression !name body: (_) @body)]) @function
(export_statement "default" @name value: (class !name body: (_) @body)) @class

; Names bound to functions and classes.
(variable_declarator
  name: (identifier) @name
  value: [(arrow_function body: (_) @body) (function_expression body: (_) @body) (generator_function body: (_) @body)]) @function
(variable_declarator name: (identifier) @name value: (class body: (_) @body)) @class
((variable_declarator
  name: (identifier) @name
  value: (call_expression
    function: [(identifier) @_wrapper (member_expression property: (_) @_wrapper)]
    arguments: (arguments . [(arrow_function body: (_) @body) (function_expression body: (_) @body)]))) @function
 (#any-of? @_wrapper "memo" "forwardRef" "useCallback" "debounce" "throttle"))
(pair
  key: [(property_identifier) (string)] @name
  value: [(arrow_function body: (statement_block) @body) (function_expression body: (_) @body)]) @method

; exports.name = function, and module.exports.name = function
((assignment_expression
  left: (member_expression object: (_) @_exports property: (_) @name)
  right: [(arrow_function body: (_) @body) (function_expression body: (_) @body)]) @function @public
 (#any-of? @_exports "exports" "module.exports"))
; module.exports = function name
((assignment_expression left: (_) @_exports right: (function_expression name: (_) @name body: (_) @body)) @function @public
 (#eq? @_exports "module.exports"))
((assignment_expression left: (_) @_exports right: (class name: (_) @name body: (_) @body)) @class @public
 (#eq? @_exports "module.exports"))
; Type.prototype.name = function
((assignment_expression
  left: (member_expression object: (member_expression object: (_) @owner property: (_) @_prototype) property: (_) @name)
  right: [(arrow_function body: (_) @body) (function_expression body: (_) @body)]) @method
 (#eq? @_prototype "prototype"))
; object.name = function
(assignment_expression
  left: (member_expression object: [(identifier) @owner (this)] property: (_) @name)
  right: [(arrow_function body: (_) @body) (function_expression body: (_) @body)]) @method

; Names exported apart from their declarations.
(export_statement (export_clause (export_specifier name: (_) @exported)) !source)
(export_statement value: (identifier) @exported)
((assignment_expression
  left: (member_expression) @_exports
  right: [(identifier) @exported (object (shorthand_property_identifier) @exported)])
 (#eq? @_exports "module.exports"))

; An import by another name.
((variable_declarator
  name: (identifier) @name
  value: [(call_expression function: (identifier) @_require)
          (member_expression object: (call_expression function: (identifier) @_require))]) @ignore
 (#eq? @_require "require"))
(lexical_declaration "const" (variable_declarator name: (identifier) @name) @constant)
(variable_declarator name: (identifier) @name) @variable
