(ambient_declaration "declare" @prefix (_) @public)

(abstract_class_declaration name: (_) @name body: (_) @body) @class
(interface_declaration name: (_) @name body: (_) @body) @interface
(enum_declaration name: (_) @name body: (_) @body) @enum
(type_alias_declaration name: (_) @name) @type_alias
(internal_module name: (_) @name body: (_) @body) @module
(module name: (_) @name body: (_) @body) @module

; Overloads and other declarations without a body.
(function_signature name: (_) @name) @function
(abstract_method_signature name: (_) @name) @method
(class_body (method_signature name: (_) @name) @method)
(interface_body [(method_signature name: (_) @name) @method (property_signature name: (_) @name) @field])
(type_alias_declaration
  value: (object_type [(method_signature name: (_) @name) @method (property_signature name: (_) @name) @field]))

(public_field_definition name: (_) @name value: [(arrow_function body: (_) @body) (function_expression body: (_) @body)]) @method
(public_field_definition name: (_) @name) @field
(enum_body [(property_identifier) @name @constant (enum_assignment name: (_) @name) @constant])
(enum_body) @public
