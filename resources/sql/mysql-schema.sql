-- Each row is a table's name, a kind, a declaration and a comment. A table's own row comes before its members.
-- An address that names no database shows all that its account sees.
SELECT
  CONCAT(IF(DATABASE() IS NULL, CONCAT(owner, '.'), ''), IF(name REGEXP '[^[:alnum:]_]', CONCAT('`', name, '`'), name)),
  kind, declaration, note
FROM (
  SELECT CONVERT(COALESCE(DATABASE(), '') USING utf8mb4) COLLATE utf8mb4_bin AS owner,
    CONVERT('' USING utf8mb4) COLLATE utf8mb4_bin AS name, 'server' AS kind,
    CONVERT(CONCAT(IF(VERSION() LIKE '%MariaDB%', 'MariaDB ', 'MySQL '), SUBSTRING_INDEX(VERSION(), '-', 1))
      USING utf8mb4) COLLATE utf8mb4_bin AS declaration,
    CONVERT('' USING utf8mb4) COLLATE utf8mb4_bin AS note, 0 AS place
  UNION ALL
  SELECT table_schema, table_name, IF(table_type LIKE '%VIEW', 'view', 'table'), '',
    IF(table_type LIKE '%VIEW', '', table_comment), 0
  FROM information_schema.tables WHERE table_schema = DATABASE() OR DATABASE() IS NULL
  UNION ALL
  SELECT table_schema, table_name, 'column',
    CONCAT(IF(column_name REGEXP '[^[:alnum:]_]', CONCAT('`', column_name, '`'), column_name), ' ', column_type,
      IF(is_nullable = 'NO', ' NOT NULL', '')),
    column_comment, ordinal_position
  FROM information_schema.columns WHERE table_schema = DATABASE() OR DATABASE() IS NULL
  UNION ALL
  SELECT table_schema, table_name, 'key',
    CONCAT(
      IF(referenced_table_name IS NOT NULL, 'FOREIGN KEY', IF(constraint_name = 'PRIMARY', 'PRIMARY KEY', 'UNIQUE')),
      ' (', GROUP_CONCAT(column_name ORDER BY ordinal_position SEPARATOR ', '), ')',
      COALESCE(CONCAT(' REFERENCES ', referenced_table_name,
        '(', GROUP_CONCAT(referenced_column_name ORDER BY ordinal_position SEPARATOR ', '), ')'), '')),
    '', IF(constraint_name = 'PRIMARY', 10000, 10001)
  FROM information_schema.key_column_usage WHERE table_schema = DATABASE() OR DATABASE() IS NULL
  GROUP BY table_schema, table_name, constraint_name, referenced_table_name
) AS found
WHERE owner = DATABASE() OR owner NOT IN ('information_schema', 'mysql', 'performance_schema', 'sys')
ORDER BY owner, name, place, declaration
