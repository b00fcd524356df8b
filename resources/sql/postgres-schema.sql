-- Each row is a table's name, a kind, a declaration and a comment. A table's own row comes before its members.
WITH relations AS (
  SELECT c.oid, c.oid::regclass::text AS name, c.relkind
  FROM pg_catalog.pg_class c JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
  WHERE c.relkind IN ('r', 'p', 'f', 'v', 'm') AND NOT c.relispartition
    AND n.nspname !~ '^pg_' AND n.nspname <> 'information_schema'
    AND has_schema_privilege(n.oid, 'USAGE') AND has_any_column_privilege(c.oid, 'SELECT')
), comments AS (
  SELECT objoid, objsubid, description FROM pg_catalog.pg_description WHERE classoid = 'pg_catalog.pg_class'::regclass
)
SELECT '', 'server', 'PostgreSQL ' || split_part(current_setting('server_version'), ' ', 1), '', 0 AS place
UNION ALL
SELECT r.name, CASE WHEN r.relkind IN ('v', 'm') THEN 'view' ELSE 'table' END, '', d.description, 0
FROM relations r LEFT JOIN comments d ON d.objoid = r.oid AND d.objsubid = 0
UNION ALL
SELECT r.name, 'column',
  quote_ident(a.attname) || ' ' || format_type(a.atttypid, a.atttypmod)
    || coalesce((SELECT ' (' || string_agg(quote_literal(enumlabel), ', ' ORDER BY enumsortorder) || ')'
                 FROM pg_catalog.pg_enum WHERE enumtypid = a.atttypid), '')
    || CASE WHEN a.attnotnull THEN ' NOT NULL' ELSE '' END,
  d.description, a.attnum
FROM relations r JOIN pg_catalog.pg_attribute a ON a.attrelid = r.oid AND a.attnum > 0 AND NOT a.attisdropped
  LEFT JOIN comments d ON d.objoid = r.oid AND d.objsubid = a.attnum
WHERE has_column_privilege(r.oid, a.attnum, 'SELECT')
UNION ALL
SELECT r.name, 'key', pg_get_constraintdef(k.oid), '', 10000 + strpos('puf', k.contype::text)
FROM relations r JOIN pg_catalog.pg_constraint k ON k.conrelid = r.oid AND k.contype IN ('p', 'u', 'f')
ORDER BY 1, 5, 3
