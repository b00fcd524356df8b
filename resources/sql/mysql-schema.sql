-- Each row is a table's name, a kind, a declaration and a comment. A table's own row comes before its members.
-- An address that names no database shows all that its account sees. The catalogue mixes collations, so texts are bytes.
SELECT
  CONVERT(CONCAT(IF(DATABASE() IS NULL, CONCAT(owner, '.'), ''),
    IF(CONVERT(name USING utf8mb4) REGEXP '[^[:alnum:]_]', CONCAT('`', name, '`'), name)) USING utf8mb4),
  kind, CONVERT(declaration USING utf8mb4), CONVERT(note USING utf8mb4)
FROM (
  SELECT CAST(COALESCE(DATABASE(), '') AS BINARY) AS owner, CAST('' AS BINARY) AS name, 'server' AS kind,
    CAST(CONCAT(IF(VERSION() LIKE '%MariaDB%', 'MariaDB ', 'MySQL '), SUBSTRING_INDEX(VERSION(), '-', 1)) AS BINARY)
      AS declaration,
    CAST('' AS BINARY) AS note, 0 AS place
  UNION ALL
  SELECT CAST(table_schema AS BINARY), CAST(table_name AS BINARY), IF(table_type LIKE '%VIEW', 'view', 'table'), '',
    CAST(IF(table_type LIKE '%VIEW', '', table_comment) AS BINARY), 0
  FROM information_schema.tables WHERE table_schema = DATABASE() OR DATABASE() IS NULL
  UNION ALL
  SELECT CAST(table_schema AS BINARY), CAST(table_name AS BINARY), 'column',
    CONCAT(CAST(IF(column_name REGEXP '[^[:alnum:]_]', CONCAT('`', column_name, '`'), column_name) AS BINARY), ' ',
      column_type, IF(is_nullable = 'NO', ' NOT NULL', '')),
    CAST(column_comment AS BINARY), ordinal_position
  FROM information_schema.columns WHERE table_schema = DATABASE() OR DATABASE() IS NULL
  UNION ALL
  SELECT CAST(table_schema AS BINARY), CAST(table_name AS BINARY), 'key',
    CONCAT(
      IF(referenced_table_name IS NOT NULL, 'FOREIGN KEY', IF(constraint_name = 'PRIMARY', 'PRIMARY KEY', 'UNIQUE')),
      ' (', CAST(GROUP_CONCAT(column_name ORDER BY ordinal_position SEPARATOR ', ') AS BINARY), ')',
      COALESCE(CONCAT(' REFERENCES ', CAST(referenced_table_name AS BINARY),
        '(', GROUP_CONCAT(referenced_column_name ORDER BY ordinal_position SEPARATOR ', '), ')'), '')),
    '', IF(constraint_name = 'PRIMARY', 10000, 10001)
  FROM information_schema.key_column_usage WHERE table_schema = DATABASE() OR DATABASE() IS NULL
  GROUP BY table_schema, table_name, constraint_name, referenced_table_name
) AS found
WHERE DATABASE() IS NOT NULL OR owner NOT IN ('information_schema', 'mysql', 'performance_schema', 'sys')
ORDER BY owner, name, place, declaration
