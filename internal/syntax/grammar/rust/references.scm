; Names and paths. A path's first part is never a local variable.
(identifier) @n = (name @n)
(self) = self
[(crate) (super)] @m = (module @m)
([(identifier) (type_identifier)] @n (#eq? @n "Self")) as self
(scoped_identifier path: (self) name: (_) @n) = (member (module "self") @n)
[(scoped_identifier path: (identifier) @p name: (_) @n (#eq? @p "Self"))] = (member own-type @n)
(scoped_identifier path: (_) @x name: (_) @n) = (member @x @n)
(scoped_identifier name: (_) @n) = (global @n)
(field_expression value: (_) @x field: (integer_literal) @i (#eq? @i "0")) = (or (member @x @i) (item @x 0))
(field_expression value: (_) @x field: (integer_literal) @i (#eq? @i "1")) = (or (member @x @i) (item @x 1))
(field_expression value: (_) @x field: (_) @n) = (member @x @n)
[(identifier) (scoped_identifier) (field_expression) (type_identifier) (scoped_type_identifier)] @n -> (use @n)
[(attribute_item) (inner_attribute_item) (lifetime) (label) (macro_rule)] @n -> (skip @n)

; Calls. A macro's arguments are tokens, in which a name before parentheses is taken for a call.
(call_expression function: [(identifier) @f (scoped_identifier name: (_) @f)] arguments: (arguments . (_) @x .) (#any-of? @f "Some" "Ok")) = (foreign "Option" @x)
(call_expression function: (scoped_identifier path: (identifier) @t) @f arguments: (arguments . (_) @x)
  (#any-of? @t "Box" "Arc" "Rc" "Mutex" "RwLock" "RefCell" "Pin")) = (foreign "Box" @x)
(call_expression function: (field_expression value: (_) @x field: (_) @n) @f (#any-of? @n "clone" "to_owned")) = (or (call @f) @x)
(call_expression function: (_) @f) = (call @f)
(macro_invocation macro: (_) @f) = (call @f)
(token_tree [(identifier) (self) (crate) (super) (token_tree)] @x . ["." "::"] . (identifier) @n) -> (expect @n (member (expected @x @x) @n))
(token_tree (identifier) @f . (token_tree . "(") @args) -> [(expect @args (call (expected @f @f))) (use (expected @args))]
(token_tree ["." "::"] . (identifier) @n) -> (use (expected @n (member nothing @n)))
(generic_function function: (_) @f) = @f

; Other expressions.
[(reference_expression value: (_) @x) (parenthesized_expression (_) @x) (unary_expression (_) @x) (await_expression (_) @x) (block (_) @x .)
 (type_cast_expression type: (_) @x) (unsafe_block (_) @x) (if_expression consequence: (_) @x)] = @x
(struct_expression name: (_) @t) = (type @t)
(try_expression (_) @x) = (first @x)
(index_expression . (_) @x) = (last @x)
(tuple_expression) @items = (foreign "tuple" (each @items))
(array_expression . (_) @x) = (foreign "Vec" @x)
[(string_literal) (raw_string_literal) (integer_literal) (float_literal) (char_literal) (boolean_literal) (range_expression)] = (foreign "")
(closure_expression body: (_) @x) = (function @x)

; Types. A reference stands for what it refers to, and dyn Trait for the trait.
((type_identifier) @n (#eq? @n "Self")) = self
(type_identifier) @n = (instance (name @n))
(scoped_type_identifier path: (identifier) @p name: (_) @n (#eq? @p "Self")) = (instance (member own-type @n))
(scoped_type_identifier path: (_) @x name: (_) @n) = (instance (member @x @n))
(generic_type type: (_) @t type_arguments: (_) @args) = (instance @t (each @args))
[(reference_type type: (_) @t) (pointer_type type: (_) @t) (dynamic_type trait: (_) @t) (abstract_type trait: (_) @t) (bounded_type . (_) @t)
 (bracketed_type (_) @t) (qualified_type alias: (_) @t) (type_binding type: (_) @t)] = @t
(lifetime) = none
(trait_bounds) @all = (record (each @all))
(array_type element: (_) @t) = (foreign "Vec" @t)
(tuple_type) @items = (foreign "tuple" (each @items))
(primitive_type) = (foreign "")
(function_type parameters: (_) @params return_type: (_)? @t) = (function @t (types @params))
[(type_parameter name: (_) @n bounds: (_)? @limit)] @p -> (bind @n (type-parameter @p @limit))
(where_predicate left: (type_identifier) @n bounds: (_) @limit) -> (assign @n @limit)

; Functions.
[(function_item name: (_) @n return_type: (_)? @t) (function_signature_item name: (_) @n return_type: (_)? @t)] -> [(bind @n (function @t)) hoisted-function]
(closure_expression) -> function
(parameter pattern: (_) @p type: (_) @t) -> (bind @p @t)
(closure_expression parameters: (closure_parameters [(identifier) (tuple_pattern) (reference_pattern)] @p)) @f -> (bind @p (parameter (expected @f) @p))
(call_expression function: (_) @f arguments: (arguments (closure_expression) @c)) -> (expect @c (parameter @f @c))

; Variables.
[(mut_pattern (_) @p .) (ref_pattern (_) @p) (reference_pattern (_) @p .) (captured_pattern . (_) @p)] <- (bind @p it)
(match_pattern . (_) @p (#not-match? @p "^[A-Z]\\w*$")) <- (bind @p it)
(tuple_pattern (_) @p) <- (bind @p (item it @p))
(tuple_struct_pattern type: (_) @t . (_) @p . (#any-of? @t "Some" "Ok")) <- (bind @p (first it))
(tuple_struct_pattern type: (_) @t (_) @p (#not-any-of? @t "Some" "Ok")) <- (bind @p nothing)
(struct_pattern type: (_) @t [(field_pattern name: (shorthand_field_identifier) @n @p) (field_pattern name: (field_identifier) @n pattern: (_) @p)])
  <- (bind @p (member (type @t) @n))
[(block) (match_arm) (if_expression) (while_expression) (for_expression)] -> scope
(let_declaration pattern: (_) @p type: (_)? @t value: (_)? @x) -> (bind @p (or @t @x))
(let_condition pattern: (_) @p value: (_) @x) -> (bind @p @x)
(for_expression pattern: (_) @p value: (_) @x) -> (bind @p (first @x))
(match_expression value: (_) @x body: (match_block (match_arm pattern: (_) @p))) -> (expect @p @x)
(match_arm pattern: (_) @p) -> (bind @p (expected @p))

; Items.
[(struct_item name: (_) @n) (enum_item name: (_) @n) (trait_item name: (_) @n) (union_item name: (_) @n)] -> [(bind @n nothing) hoisted-scope]
(type_item name: (_) @n type: (_) @t) -> [(bind @n @t) hoisted-scope]
(impl_item) -> hoisted-scope
[(field_declaration name: (_) @n type: (_) @t) (const_item name: (_) @n type: (_) @t) (static_item name: (_) @n type: (_) @t)] -> (define @n @t)
(struct_item body: (ordered_field_declaration_list type: (_) @t)) -> (field "0" @t)
(enum_variant name: (_) @n body: (ordered_field_declaration_list)) -> (define @n (function self))
(enum_variant name: (_) @n) -> (define @n self)
(trait_item bounds: (trait_bounds [(type_identifier) (scoped_type_identifier) (generic_type)] @t)) -> (extends @t)
(impl_item trait: (_) @trait type: (_) @t (#not-match? @trait "Deref$")) -> (conforms @t @trait)
(impl_item trait: (_) @trait type: (_) @t body: (declaration_list (type_item type: (_) @target)) (#match? @trait "Deref$")) -> (conforms @t @target)

; Modules. What a module uses, its children and its importers can use too.
(mod_item name: (_) @n !body) -> (define @n (module @n))
(mod_item body: (_)) -> hoisted-scope
(use_declaration argument: (_) @tree) -> [(expect @tree (module "")) (skip @tree)]
(scoped_use_list path: (_)? @p list: (_) @list) @tree -> (expect @list (path (expected @tree) @p))
(use_list (_) @tree) @list -> (expect @tree (expected @list))
[(use_declaration argument: [(scoped_identifier name: (_) @n) @p (use_as_clause path: (_) @p alias: (_) @n)] @tree)
 (use_list [(identifier) @n @p (scoped_identifier name: (_) @n) @p (use_as_clause path: (_) @p alias: (_) @n)] @tree)
 (scoped_use_list path: [(identifier) @n (scoped_identifier name: (_) @n)] @p list: (use_list (self))) @tree]
  -> [(alias @n (path (expected @tree) @p)) (export @n (path (expected @tree) @p))]
(use_wildcard (_)? @p) @tree -> [(import-all (path (expected @tree) @p)) (export-all (path (expected @tree) @p))]
