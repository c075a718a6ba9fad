(function_declaration name: (_) @name body: (_)? @body) @function
(method_declaration
  receiver: (parameter_list (parameter_declaration type: (_) @owner))
  name: (_) @name
  body: (_)? @body) @method

; The keyword joins its declaration only outside a group, where no parenthesis parts them.
(type_declaration "type" @prefix) @enter
(const_declaration "const" @prefix) @enter
(var_declaration "var" @prefix) @enter
[(var_spec_list) (ERROR)] @enter

(type_spec name: (_) @name type: (struct_type (field_declaration_list) @body @enter)) @struct
(type_spec name: (_) @name type: (interface_type "{" @body) @enter) @interface
(type_spec name: (_) @name) @type_alias
(type_alias name: (_) @name) @type_alias

(field_declaration name: (_) @name) @field
(field_declaration type: (struct_type (field_declaration_list) @enter))
(method_elem name: (_) @name) @method

((const_spec (identifier) @name) @constant (#not-eq? @name "_"))
((var_spec name: (identifier) @name) @variable (#not-eq? @name "_"))
