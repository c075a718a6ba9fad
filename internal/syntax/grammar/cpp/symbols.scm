(namespace_definition name: (_)? @name body: (_) @body @enter) @module
(namespace_definition !name body: (_) @private)
(class_specifier name: (_)? @name body: (_) @body @enter @private) @class
(field_declaration type: (class_specifier body: (_)) @enter)
(alias_declaration name: (_) @name) @type_alias
(concept_definition name: (_) @name) @interface

(template_declaration "template" @prefix parameters: (_) @prefix) @enter
(requires_clause) @prefix
(field_declaration_list (access_specifier) @label)
(friend_declaration "friend" @prefix (function_definition) @enter)

; `= default`, `= delete` and `= 0` stand where a body would.
(function_definition declarator: (_) @name (field_initializer_list) @body) @function
(function_definition declarator: (_) @name !body) @function
(declaration declarator: [(reference_declarator (function_declarator) @name) (operator_cast) @name]) @function
(declaration (type_qualifier "constexpr") declarator: (init_declarator) @name) @constant
(field_declaration (type_qualifier "constexpr") declarator: (field_identifier) @name) @constant
(field_declaration declarator: (function_declarator declarator: (parenthesized_declarator (pointer_declarator) @name))) @field
(field_declaration declarator: [
  (function_declarator) @name
  (reference_declarator (function_declarator) @name)
  (pointer_declarator declarator: [(function_declarator) (pointer_declarator declarator: (function_declarator))] @name)
]) @method
