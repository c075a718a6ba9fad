(package_clause name: (_) @name body: (_) @body @enter) @module
(package_object name: (_) @name body: (_)? @body @enter) @module

(class_definition name: (_) @name body: (_)? @body @enter) @class
(object_definition name: (_) @name body: (_)? @body @enter) @class
(trait_definition name: (_) @name body: (_)? @body @enter) @trait
(enum_definition name: (_) @name body: (_) @body @enter) @enum
(type_definition name: (_) @name) @type_alias

(function_definition name: (_) @name body: (_) @body @enter) @function
(function_declaration name: (_) @name) @function

; An extension's receiver is its owner.
(extension_definition . parameters: (parameters . (parameter type: (_) @owner))) @members @enter
(extension_definition (type_parameters) . parameters: (parameters . (parameter type: (_) @owner))) @members @enter
(extension_definition body: (_) @enter)

(val_definition pattern: [(identifier) @name (identifiers (identifier) @name)] value: (_) @enter) @variable
(var_definition pattern: [(identifier) @name (identifiers (identifier) @name)]) @variable
(val_declaration name: (_) @name) @variable
(var_declaration name: (_) @name) @variable
(given_definition name: (_) @name) @variable
(given_definition "given" @name !name) @variable
(class_definition "case" class_parameters: (class_parameters (class_parameter name: (_) @name) @field))
(class_definition class_parameters: (class_parameters (class_parameter ["val" "var"] name: (_) @name) @field))
(enum_case_definitions [(simple_enum_case name: (_) @name) @constant (full_enum_case name: (_) @name) @class])

; Anonymous classes, in which type classes get their instances.
(given_definition body: (_) @enter) @members
(instance_expression (template_body) @members @enter)
(val_definition value: [(block) (indented_block)] @local)

(ERROR) @enter
