//! SQLite's pragmas that only read.

/// Their argument says what to look at.
const REPORTS: &str = "foreign_key_check foreign_key_list index_info index_list index_xinfo integrity_check \
    quick_check table_info table_list table_xinfo";
/// An argument would set them.
const VALUES: &str = "analysis_limit application_id auto_vacuum automatic_index busy_timeout cache_size cache_spill \
    cell_size_check checkpoint_fullfsync collation_list compile_options data_version database_list \
    defer_foreign_keys encoding foreign_keys freelist_count fullfsync function_list hard_heap_limit \
    ignore_check_constraints journal_mode journal_size_limit legacy_alter_table locking_mode max_page_count \
    mmap_size module_list page_count page_size pragma_list query_only read_uncommitted recursive_triggers \
    reverse_unordered_selects schema_version secure_delete soft_heap_limit synchronous temp_store threads \
    trusted_schema user_version wal_autocheckpoint";

/// Whether the pragma `name`, in lower case, changes nothing.
pub(in crate::toolkits::data) fn pragma_reads(name: &str, has_argument: bool) -> bool {
    let lists = |names: &str| names.split(' ').any(|it| it == name);
    lists(REPORTS) || (!has_argument && lists(VALUES))
}
