-- While a list is split, control characters stand in for the separators that a caret escapes.
create macro hide_escapes(list) as
    case
        when contains(list, '^')
            then list.replace('^^', chr(1)).replace('^,', chr(2)).replace('^;', chr(3)).replace('^=', chr(4))
        else list
    end;

create macro restore_escapes(text) as translate(text, chr(1) || chr(2) || chr(3) || chr(4), '^,;=');

-- Each product as its fields: category, name, quantity, price, events and eVars. `;;;;` is no product.
create macro products(product_list) as
    [string_split(text, ';') for text in string_split(hide_escapes(product_list), ',') if trim(text, ';') <> ''];

-- A price is that of the whole line, so it is never multiplied by the quantity.
create macro product_total(product_list, field) as
    list_sum([try_cast(product[field] as double) for product in products(product_list)]);

create macro has_unreadable_amount(product_list) as
    len([
        amount for amount in flatten([product[3:4] for product in products(product_list)])
        if trim(amount) <> '' and not coalesce(isfinite(try_cast(amount as double)), false)
    ]) > 0;

-- An entry is an id, then perhaps `=value`, then perhaps `:key`. Events with the same key count once.
create macro entry_code(entry) as split_part(split_part(entry, ':', 1), '=', 1);
create macro entry_value(entry) as try_cast(split_part(split_part(entry, ':', 1), '=', 2) as double);
create macro entry_key(entry) as nullif(split_part(entry, ':', 2), '');

create macro product_event_total(product_list, code) as
    list_sum([
        entry_value(entry) for entry in flatten([string_split(product[5], '|') for product in products(product_list)])
        if entry_code(entry) = code
    ]);

-- Ids 100 to 199 and 10000 to 19999 only say that an eVar was set.
create macro is_evar(id) as coalesce(id between 100 and 199 or id between 10000 and 19999, false);

-- Most lists have nothing else, and are passed over without being split.
create macro has_counted_entry(event_list) as not regexp_full_match(event_list, '((1\d\d|1\d{4})(,|$))*');

create macro counted_entries(event_list) as
    list_distinct([
        entry for entry in string_split(hide_escapes(event_list), ',')
        if entry <> '' and not is_evar(try_cast(entry as integer))
    ]);

create macro is_purchase(event_list) as regexp_matches(event_list, '(^|,)1([,=:]|$)');

-- Custom events go by number, since their names in event.tsv can change from one delivery to the next.
create macro name_of_event(id, label) as
    case
        when id = 1 then 'purchase'
        when id = 2 then 'product_view'
        when id = 10 then 'cart_open'
        when id = 11 then 'checkout'
        when id = 12 then 'cart_add'
        when id = 13 then 'cart_remove'
        when id = 14 then 'cart_view'
        when id = 20 then 'campaign_view'
        when id between 200 and 299 then 'event' || (id - 199)
        when id between 20100 and 20999 then 'event' || (id - 19999)
        else coalesce(trim(regexp_replace(lower(label), '\W+', '_', 'g'), '_'), 'event_id_' || id)
    end;
