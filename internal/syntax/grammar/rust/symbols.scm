(attribute_item) @prefix

(function_item name: (_) @name body: (_) @body @enter) @function
(function_signature_item name: (_) @name) @function
(macro_definition name: (_) @name . _ @body) @macro

(mod_item name: (_) @name body: (_)? @body @enter) @module
(struct_item name: (_) @name body: (field_declaration_list) @body @enter) @struct
(struct_item name: (_) @name) @struct
(union_item name: (_) @name body: (_) @body @enter) @struct
(enum_item name: (_) @name body: (_) @body @enter @public) @enum
(trait_item name: (_) @name body: (_) @body @enter @public) @trait
(type_item name: (_) @name) @type_alias
(associated_type name: (_) @name) @type_alias

(impl_item type: (_) @owner body: (_) @enter) @members
(impl_item trait: (_) body: (_) @public)

((const_item name: (_) @name) @constant (#not-eq? @name "_"))
(static_item name: (_) @name) @variable
(field_declaration name: (_) @name) @field
(enum_variant name: (_) @name) @constant

; `const _: () = { ... }` is a scope for impls.
(const_item value: (block) @enter)
(foreign_mod_item body: (_) @enter)
(ERROR) @enter
