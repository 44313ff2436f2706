package org.shardscope.app.workbench.guard;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.shardscope.app.sqltext.ParsedSql;
import org.shardscope.app.sqltext.ReadOnlyRule;
import org.shardscope.engine.sql.Dialect;

class RulesTest {
    private static Stream<ParsedSql> each(String lines) {
        return lines.lines()
                .flatMap(sql -> Stream.of(Dialect.MYSQL, Dialect.MARIADB).map(dialect -> ParsedSql.of(sql, dialect)));
    }

    @Test
    void readOnlyRefusesEveryWrite() {
        each("""
                INSERT INTO t VALUES (1)
                replace into t select * from u
                /* SELECT */ UPDATE t SET a = 1 WHERE id = 1
                WITH c AS (SELECT 1) DELETE FROM t WHERE id IN (SELECT * FROM c)
                VEXPLAIN TRACE DELETE FROM t
                vexplain /*vt+ EXECUTE_DML_QUERIES */ queries insert into t values (1)
                VEXPLAIN ALL UPDATE t SET a = 1
                VEXPLAIN TRACE SELECT NEXT 5 VALUES FROM seq
                VEXPLAIN ALL SELECT * FROM t INTO OUTFILE 'x'
                EXPLAIN ANALYZE UPDATE t, u SET t.a = u.a
                DESC FORMAT=TREE ANALYZE DELETE t FROM t, u
                ANALYZE DELETE FROM t
                ANALYZE FORMAT=JSON UPDATE t SET a = 1
                ANALYZE TABLE t
                /*!40101 DELETE FROM t */
                /*!99998 DELETE FROM t WHERE id = (*/ SELECT 1 /*!99998 ) */ INTO OUTFILE 'x'
                SELECT 1 /*!50000 INTO OUTFILE 'x' */
                PREPARE p FROM 'DELETE FROM t'
                EXECUTE p
                EXECUTE IMMEDIATE 'DELETE FROM t'
                CALL p()
                SELECT * FROM t INTO OUTFILE '/x'
                (SELECT 1) UNION (SELECT 2 INTO DUMPFILE 'x')
                SELECT NEXT VALUE FROM seq
                SELECT NEXT VALUE FOR seq
                SELECT 1 FROM t WHERE a = NEXTVAL(seq)
                DO SETVAL(seq, 5)
                SET @a = `group_replication_set_as_primary`('x')
                SET GLOBAL read_only = 0
                SET @a = 1, @@global.max_connections = 1
                SET PERSIST max_connections = 1
                SET GLOBAL TRANSACTION READ ONLY
                SET @@vitess_metadata.x = 'y'
                SET gtid_next = 'a:1'
                SET tx_read_only = 0
                SET @@SESSION.`Transaction_Read_Only` = OFF
                SET SESSION TRANSACTION READ WRITE
                START TRANSACTION READ WRITE
                SET STATEMENT tx_read_only = 0 FOR SELECT f()
                SET NAMES gbk
                SET character_set_client = @x
                SET PASSWORD = 'x'
                ALTER VSCHEMA ADD TABLE t
                ALTER VITESS_MIGRATION CANCEL ALL
                REVERT VITESS_MIGRATION 'x'
                KILL 5
                KILL USER me
                SELECT 1; DELETE FROM t
                SHOW TABLES; DROP TABLE t
                HELP 'x'; DROP TABLE t
                BEGIN NOT ATOMIC DELETE FROM t; END
                CREATE TEMPORARY TABLE t (a INT)
                TRUNCATE t
                LOAD DATA INFILE 'x' INTO TABLE t
                LOCK TABLES t WRITE
                GRANT ALL ON *.* TO me
                FLUSH LOGS
                STOP REPLICA
                XA COMMIT 'x'
                OPTIMIZE TABLE t
                SHUTDOWN
                FROBNICATE t
                SELECT 'open
                """)
                .forEach(sql -> assertThat(ReadOnlyRule.objection(sql))
                        .as("%s on %s", sql.sql(), sql.dialect().server())
                        .isPresent());
    }

    @Test
    void readOnlyAllowsReads() {
        each("""
                SELECT 'DELETE FROM t; INTO OUTFILE', `update`, REPLACE(a, 'b', 'c'), INSERT(a, 1, 2, 'x') FROM t -- DROP
                SELECT /*!40001 SQL_NO_CACHE */ * FROM t;
                WITH c AS (SELECT 1) SELECT * FROM c
                SELECT a INTO @a FROM t
                SHOW VITESS_TABLETS
                SHOW CREATE TABLE t
                DESCRIBE t
                EXPLAIN DELETE FROM t
                EXPLAIN ANALYZE SELECT 1
                ANALYZE FORMAT=JSON SELECT 1
                VEXPLAIN PLAN DELETE FROM t
                VEXPLAIN KEYS UPDATE t SET a = 1
                VEXPLAIN TRACE SELECT * FROM t
                USE `shop:-80@replica`
                SET @a = 1, time_zone = '+00:00', workload = olap
                SET NAMES utf8mb4
                BEGIN
                COMMIT
                CHECKSUM TABLE t
                """)
                .forEach(sql ->
                        assertThat(ReadOnlyRule.objection(sql)).as(sql.sql()).isEmpty());
    }

    @Test
    void quotesAndVersionCommentsAreReadAsTheServerReadsThem() {
        String backslash = "SELECT 'a\\' INTO OUTFILE 'x' -- '";
        assertThat(ReadOnlyRule.objection(ParsedSql.of(backslash, Dialect.MYSQL.withSqlMode("NO_BACKSLASH_ESCAPES"))))
                .contains("it writes a file on the server");
        assertThat(ReadOnlyRule.objection(ParsedSql.of("SELECT 1 /*M!100000 INTO OUTFILE 'x' */", Dialect.MARIADB)))
                .isPresent();
        assertThat(ReadOnlyRule.objection(ParsedSql.of("SELECT 1 /*!90000 INTO OUTFILE 'x' */", Dialect.MYSQL)))
                .isPresent();
    }

    @Test
    void productionAsksBeforeMuchIsDestroyed() {
        each("""
                DELETE FROM t
                DELETE FROM t LIMIT 10 -- WHERE id = 1
                DELETE FROM t WHERE 1 = 1
                UPDATE t SET a = (SELECT b FROM u WHERE u.id = 1)
                WITH c AS (SELECT 1 FROM u WHERE a) UPDATE t SET a = 1
                VEXPLAIN TRACE DELETE FROM t
                EXPLAIN ANALYZE DELETE t FROM t, u
                ANALYZE DELETE FROM t
                SET STATEMENT max_statement_time = 1 FOR DELETE FROM t
                /*!40101 DROP TABLE t */
                DROP DATABASE d
                DROP PROCEDURE p
                DROP USER me
                TRUNCATE t
                ALTER TABLE t DROP COLUMN a
                ALTER TABLE t TRUNCATE PARTITION p
                ALTER VSCHEMA DROP TABLE t
                CREATE OR REPLACE TABLE t (a INT)
                CREATE EVENT e ON SCHEDULE AT NOW() DO DELETE FROM t
                EXECUTE IMMEDIATE @sql
                BEGIN NOT ATOMIC DELETE FROM t; END
                SELECT 1; DROP TABLE t
                DELETE HISTORY FROM t BEFORE SOMETHING
                """)
                .forEach(sql ->
                        assertThat(ProductionRule.danger(sql)).as(sql.sql()).isPresent());
    }

    @Test
    void productionDoesNotAskAboutTheRest() {
        each("""
                DELETE FROM t WHERE id = 1
                UPDATE t SET a = TRUNCATE(a, 1), b = 'DROP' WHERE id IN (1, 2)
                INSERT INTO t VALUES (1) ON DUPLICATE KEY UPDATE a = 1
                SELECT * FROM t FOR UPDATE
                VEXPLAIN PLAN DELETE FROM t
                ALTER TABLE t ADD `drop` INT
                GRANT DROP, DELETE ON d.* TO me
                CREATE PROCEDURE p() DROP TABLE t
                SELEC 1
                """)
                .forEach(sql ->
                        assertThat(ProductionRule.danger(sql)).as(sql.sql()).isEmpty());
    }
}
