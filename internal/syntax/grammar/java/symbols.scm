(class_declaration name: (_) @name body: (_) @body @enter) @class
(record_declaration name: (_) @name body: (_) @body @enter) @class
(interface_declaration name: (_) @name body: (_) @body @enter @public) @interface
(annotation_type_declaration name: (_) @name body: (_) @body @enter @public) @interface
(enum_declaration name: (_) @name body: (_) @body @enter) @enum
(module_declaration name: (_) @name body: (_) @body) @module

(method_declaration name: (_) @name body: (_)? @body) @method
(constructor_declaration name: (_) @name body: (_) @body) @method
(compact_constructor_declaration name: (_) @name body: (_) @body) @method
(annotation_type_element_declaration name: (_) @name) @method

(field_declaration (modifiers "static" "final") declarator: (variable_declarator name: (_) @name)) @constant
(field_declaration declarator: (variable_declarator name: (_) @name)) @field
(constant_declaration declarator: (variable_declarator name: (_) @name)) @constant
(record_declaration parameters: (formal_parameters (formal_parameter name: (_) @name) @field @public))
(enum_constant name: (_) @name body: (_)? @body @enter) @constant @public

[(enum_body_declarations) (ERROR)] @enter
