(class_declaration "interface" name: (_) @name (class_body)? @body @enter) @interface
(class_declaration name: (_) @name (enum_class_body) @body @enter) @enum
(class_declaration name: (_) @name (class_body)? @body @enter) @class
(object_declaration name: (_) @name (class_body)? @body @enter) @class
(companion_object name: (_) @name (class_body)? @body) @class
; The members of an unnamed companion are called through the class, so they count as its own.
(companion_object (class_body) @enter)
(type_alias type: (_) @name) @type_alias

; An extension's receiver is its owner.
(function_declaration (user_type (identifier) (identifier) @owner) name: (_) @name (function_body)? @body) @function
(function_declaration
  [(user_type (identifier) @owner) (nullable_type (user_type (identifier) @owner))]
  name: (_) @name
  (function_body)? @body) @function
(function_declaration name: (_) @name (function_body)? @body) @function
(secondary_constructor "constructor" @name (block)? @body) @method

(property_declaration (modifiers (property_modifier)) (variable_declaration . (identifier) @name)) @constant
(property_declaration (user_type (identifier) @owner) (variable_declaration . (identifier) @name)) @variable
(property_declaration (variable_declaration . (identifier) @name)) @variable
(class_declaration (primary_constructor (class_parameters (class_parameter ["val" "var"] . (identifier) @name) @field)))
(enum_entry (identifier) @name (class_body)? @body @enter) @constant

(ERROR) @enter
