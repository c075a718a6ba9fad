(namespace_declaration name: (_) @name body: (_) @body @enter) @module
(compilation_unit (file_scoped_namespace_declaration name: (_) @name ";" @body) @module) @end

(class_declaration name: (_) @name body: (_)? @body @enter) @class
(struct_declaration name: (_) @name body: (_)? @body @enter) @struct
(record_declaration "struct" name: (_) @name body: (_)? @body @enter) @struct
(record_declaration name: (_) @name body: (_)? @body @enter) @class
(interface_declaration name: (_) @name body: (_)? @body @enter @public) @interface
(enum_declaration name: (_) @name body: (_) @body @enter @public) @enum
(delegate_declaration name: (_) @name) @type_alias

(method_declaration name: (_) @name body: (_)? @body @enter) @method
(constructor_declaration name: (_) @name body: (_)? @body @enter) @method
(destructor_declaration "~" @name body: (_)? @body) @method
(operator_declaration operator: _ @name body: (_)? @body) @method
(conversion_operator_declaration "operator" @name body: (_)? @body) @method
(indexer_declaration "this" @name [accessors: (_) value: (_)] @body) @method
(local_function_statement name: (_) @name body: (_)? @body @enter) @function

(field_declaration (modifier "const") (variable_declaration (variable_declarator name: (_) @name))) @constant
(field_declaration (variable_declaration (variable_declarator name: (_) @name))) @field
(event_field_declaration (variable_declaration (variable_declarator name: (_) @name))) @field
(event_declaration name: (_) @name accessors: (_)? @body) @field
(property_declaration name: (_) @name accessors: (_) @body) @field
(property_declaration name: (_) @name value: (_) @body) @field
(record_declaration (parameter_list (parameter name: (_) @name) @field @public))
(enum_member_declaration name: (_) @name) @constant

[(global_statement) (preproc_if) (preproc_elif) (preproc_else) (ERROR)] @enter
