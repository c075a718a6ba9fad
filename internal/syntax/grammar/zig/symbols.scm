(function_declaration name: (_) @name body: (_)? @body @enter) @function
; A test keeps its quotes, so that it is not taken for the function that it tests.
(test_declaration (string) @name (block) @body) @function
(test_declaration "test" @name . (identifier)? . (block) @body) @function

(variable_declaration . (identifier) @name [(struct_declaration "{" @body) (union_declaration "{" @body) (opaque_declaration "{" @body)] @enter) @struct
(variable_declaration . (identifier) @name (enum_declaration "{" @body) @enter) @enum
(variable_declaration . (identifier) @name (error_set_declaration "{" @body)) @enum

; Imports, and the private short names that go with them.
((variable_declaration . (identifier) @name (builtin_function (builtin_identifier) @_builtin)) @ignore (#any-of? @_builtin "@import" "@cImport" "@This"))
((variable_declaration . "const" . (identifier) @name . "=" . (field_expression member: (_) @_member)) @ignore (#eq? @name @_member))
(variable_declaration "const" . (identifier) @name) @constant
(variable_declaration "var" . (identifier) @name) @variable

(enum_declaration (container_field name: (identifier) @name) @constant)
(container_field name: (identifier) @name) @field @public

; The type that a generic function returns.
(expression_statement (return_expression [(struct_declaration) (union_declaration) (enum_declaration)] @members @enter))
(ERROR) @enter
