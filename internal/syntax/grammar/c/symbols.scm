(function_definition declarator: (_) @name body: (_) @body) @function

; A function's name comes right before its parameters. With parentheses between, it names a pointer.
(declaration declarator: [
  (function_declarator declarator: (parenthesized_declarator (pointer_declarator) @name))
  (pointer_declarator declarator: (function_declarator declarator: (parenthesized_declarator (pointer_declarator) @name)))
]) @variable
(declaration declarator: [
  (function_declarator) @name
  (pointer_declarator declarator: [(function_declarator) (pointer_declarator declarator: (function_declarator))] @name)
]) @function
(declaration declarator: (_) @name) @variable
(field_declaration declarator: (_) @name) @field
(enumerator name: (_) @name) @constant

; A typedef that defines a type on the spot is that type, under its tag and its new name alike.
(type_definition type: [(struct_specifier name: (_) @name body: (_) @body) (union_specifier name: (_) @name body: (_) @body)]) @struct
(type_definition type: (enum_specifier name: (_) @name body: (_) @body)) @enum
(type_definition
  type: [(struct_specifier body: (_) @body @enter) (union_specifier body: (_) @body @enter)]
  declarator: (type_identifier) @name) @struct
(type_definition type: (enum_specifier body: (_) @body @enter) declarator: (type_identifier) @name) @enum
(type_definition declarator: (_) @name) @type_alias

(struct_specifier name: (_)? @name body: (_) @body @enter) @struct
(union_specifier name: (_)? @name body: (_) @body @enter) @struct
(enum_specifier name: (_)? @name body: (_) @body @enter) @enum
(declaration type: [(struct_specifier body: (_)) (union_specifier body: (_)) (enum_specifier body: (_))] @enter)
(field_declaration type: [(struct_specifier body: (_)) (union_specifier body: (_)) (enum_specifier body: (_))] @enter)

[(linkage_specification) (declaration_list) (ERROR)] @enter
