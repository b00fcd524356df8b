use super::*;

fn verdict(engine: Engine, sql: &str) -> Result<Names, Code> {
    let rules =
        Rules { engine, functions: &["Reports.Net".into()], timeout: Duration::from_secs(30) };
    check(sql, rules).map_err(|problem| problem.code)
}

#[test]
fn each_layer_gives_its_own_reason() {
    for (sql, code) in [
        ("-- nothing\n;", Code::SqlEmpty),
        ("SELECT 'a", Code::SqlUnreadable),
        ("SELECT 1 /*! + 1 */", Code::SqlCommentRuns),
        ("SELECT /*+ MAX_EXECUTION_TIME(30001) */ 1", Code::SqlHint),
        ("SELECT 1; SELECT 2", Code::SqlSeveral),
        ("SELECT 1 FOR SHARE", Code::SqlNotARead),
        ("SELECT * FROM (DELETE FROM t) x", Code::SqlNotARead),
        ("SELECT other.net(1)", Code::SqlFunction),
    ] {
        assert_eq!(verdict(Engine::Mysql, sql).err(), Some(code), "{sql}");
    }
    assert!(verdict(Engine::Mysql, "SELECT reports.net(1)").is_ok());
}

#[test]
fn no_size_or_depth_overflows_the_stack() {
    let nested = |open: &str, close: &str, times| {
        format!("SELECT {}1{}", open.repeat(times), close.repeat(times))
    };
    for engine in [Engine::Sqlite, Engine::Postgres, Engine::Mysql] {
        assert_eq!(verdict(engine, &nested("(", ")", 50_000)).err(), Some(Code::SqlTooDeep));
        assert_eq!(verdict(engine, &nested("1 + ", "", 100_000)).err(), Some(Code::SqlTooLarge));
        for sql in [
            nested("1+", "", 990),
            nested("1+", "", 100_000),
            nested("NOT ", "", 1900),
            nested("abs(", ")", 99),
        ] {
            assert!(verdict(engine, &sql).is_ok());
        }
    }
}

#[test]
fn every_beginning_of_a_statement_is_judged_without_a_panic() {
    let sql = "EXPLAIN FORMAT = é WITH a(b) AS NOT MATERIALIZED (SELECT E'\\é', $é$ $é$, 1.e+1, `é`, [é], \"\\é\", \
               @é.a) CYCLE b, c /*+ é */ SELECT (a).b, a.b() -- é";
    for engine in [Engine::Sqlite, Engine::Postgres, Engine::Mysql] {
        for start in ["", "PRAGMA a.", "DESCRIBE a.", "ANALYZE ", "("] {
            for (end, _) in sql.char_indices() {
                let _ = verdict(engine, &format!("{start}{}", &sql[..end]));
            }
        }
        assert_eq!(verdict(engine, "EXPLAIN ANALYZE FORMAT =").err(), Some(Code::SqlUnreadable));
    }
}
