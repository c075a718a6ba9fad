(class_declaration declaration_kind: "struct" name: (_) @name body: (_) @body @enter) @struct
(class_declaration declaration_kind: "enum" name: (_) @name body: (_) @body @enter) @enum
(class_declaration declaration_kind: ["class" "actor"] name: (_) @name body: (_) @body @enter) @class
(protocol_declaration name: (_) @name body: (_) @body @enter @public) @interface
(typealias_declaration "typealias" . (type_identifier) @name) @type_alias
(associatedtype_declaration "associatedtype" . (type_identifier) @name) @type_alias

; An extension gives its visibility to its members.
(class_declaration declaration_kind: "extension" name: (_) @owner body: (_) @enter) @members
(class_declaration (modifiers (visibility_modifier "public")) declaration_kind: "extension" body: (_) @public)
(class_declaration (modifiers (visibility_modifier ["private" "fileprivate"])) declaration_kind: "extension" body: (_) @private)

; The result's type is a "name" too. To ask for (simple_identifier) here would take a second to compile.
(function_declaration "func" . name: _ @name body: (_) @body @enter) @function
(protocol_function_declaration name: [(simple_identifier) (custom_operator)] @name) @method
(init_declaration "init" @name body: (_)? @body @enter) @method
(deinit_declaration "deinit" @name body: (_) @body) @method
(subscript_declaration "subscript" @name (computed_property) @body) @method
(macro_declaration (simple_identifier) @name definition: (_)? @body) @macro

(source_file (property_declaration (value_binding_pattern "let") name: (pattern bound_identifier: (_) @name)) @constant)
(property_declaration name: (pattern bound_identifier: (_) @name) computed_value: (_) @body) @variable
(property_declaration name: (pattern bound_identifier: (_) @name)) @variable
(protocol_property_declaration name: (pattern bound_identifier: (_) @name)) @field
(enum_entry name: (simple_identifier) @name) @constant @public

[(statements) (ERROR)] @enter
