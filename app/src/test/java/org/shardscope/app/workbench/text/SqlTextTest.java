package org.shardscope.app.workbench.text;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.shardscope.app.sqltext.Secrets;
import org.shardscope.engine.sql.Dialect;

class SqlTextTest {
    /** One bar stands for the caret, and two for a selection. */
    private static List<String> chosen(String marked) {
        int from = marked.indexOf('|');
        return SqlStatement.chosen(
                        marked.replace("|", ""), Dialect.MARIADB, from, Math.max(from, marked.lastIndexOf('|') - 1))
                .stream()
                .map(SqlStatement::sql)
                .toList();
    }

    private static String underlined(String sql, String message) {
        String before = "SELECT id FROM nothing;\n";
        ErrorPlace place = ErrorPlace.of(new SqlStatement(sql, before.length()), message, Dialect.MYSQL);
        return new StringBuilder(sql)
                .insert(place.end() - before.length(), '»')
                .insert(place.start() - before.length(), '«')
                .toString();
    }

    @Test
    void theCaretNeverPicksTheNextStatementFromTheLineOfThePrevious() {
        assertThat(chosen("SELECT 1;|DELETE")).containsExactly("SELECT 1");
        assertThat(chosen("SELECT 1; -- note|\nDELETE")).containsExactly("SELECT 1");
        assertThat(chosen("SELECT 1;\n|\nDELETE")).containsExactly("SELECT 1");
        assertThat(chosen("DELETE;\n|  SELECT 2")).containsExactly("SELECT 2");
        assertThat(chosen("DELETE;\n-- ab|out\nSELECT ';'")).containsExactly("SELECT ';'");
        assertThat(chosen("-- nothing|")).isEmpty();
    }

    @Test
    void aSelectionKeepsTheDelimiterThatIsInForce() {
        assertThat(chosen("DELIMITER //\n|SELECT 1; SELECT 2//\nSELECT 3//|\nDELIMITER ;\nSELECT 4;"))
                .containsExactly("SELECT 1; SELECT 2", "SELECT 3");
        assertThat(chosen("|DELIMITER $$\nSELECT 1$$\nDELIMITER ;\nSELECT 2;|"))
                .containsExactly("SELECT 1", "SELECT 2");
        assertThat(chosen("SELECT * FROM (|SELECT 1|) t;")).containsExactly("SELECT 1");
    }

    @Test
    void underlinesWhereEachServerPoints() {
        assertThat(underlined(
                        "SELECT a,\n FROM t", "check the manual for the right syntax to use near 'FROM t' at line 2."))
                .isEqualTo("SELECT a,\n «FROM» t");
        assertThat(underlined("SELECT a a a", "syntax near 'a' at line 1")).isEqualTo("SELECT a a «a»");
        assertThat(underlined("SELECT a FROM", "near '' at line 1")).isEqualTo("SELECT a «FROM»");
        assertThat(underlined("SELECT 'ab", "near ''ab' at line 1")).isEqualTo("SELECT «'ab»");
        assertThat(underlined("SELECT x y z, 1234567", "near 'z, 12...' at line 1"))
                .isEqualTo("SELECT x y «z», 1234567");
        assertThat(underlined("select 'ééé',\n from t", "syntax error at position 23 near 'from'"))
                .isEqualTo("select 'ééé',\n «from» t");
        assertThat(underlined("SELECT a.id, b.id FROM a", "Unknown column 'b.id' in 'field list'"))
                .isEqualTo("SELECT a.id, «b.id» FROM a");
        assertThat(underlined("SELECT 't', x FROM t", "column 'x' not found in table 't'"))
                .isEqualTo("SELECT 't', «x» FROM t");
        assertThat(underlined("SELECT a.id, id FROM a, b", "Column 'id' in field list is ambiguous"))
                .isEqualTo("SELECT a.id, «id» FROM a, b");
        assertThat(underlined("SELECT * FROM `t`", "Table 'shop.t' doesn't exist"))
                .isEqualTo("SELECT * FROM «`t`»");
        assertThat(underlined("SELECT * FROM t", "table t not found")).isEqualTo("SELECT * FROM «t»");
        assertThat(underlined("SELECT foo(1)", "FUNCTION vt_shop.foo does not exist"))
                .isEqualTo("SELECT «foo»(1)");
        assertThat(underlined("DO 1", "Lock wait timeout exceeded")).isEqualTo("«DO 1»");
    }

    @Test
    void noPasswordSurvives() {
        """
        CREATE USER 'me'@'%' IDENTIFIED BY 'hunter2'
        create user a identified /* by */ by "hunter2", b identified with caching_sha2_password by 'it''s hunter2'
        ALTER USER me IDENTIFIED BY 'hunter2' REPLACE 'hunter2'
        CREATE USER me IDENTIFIED VIA ed25519 USING PASSWORD('hunter2')
        GRANT ALL ON *.* TO me IDENTIFIED BY PASSWORD '*hunter2'
        SET PASSWORD FOR 'me'@'%' = 'hunter2'
        CHANGE MASTER TO MASTER_HOST = 'h', MASTER_PASSWORD = 'hunter2'
        START REPLICA USER = 'r' PASSWORD = 'hunter2'
        CREATE SERVER s FOREIGN DATA WRAPPER mysql OPTIONS (USER 'u', PASSWORD 'hunter2')
        CREATE TABLE t (a INT) ENGINE = FEDERATED CONNECTION = 'mysql://u:hunter2@h/d/t'
        /*!50700 CREATE USER me IDENTIFIED BY 'hunter2' */
        CREATE USER me IDENTIFIED BY 'hunter2
        CRATE USER me IDENTIFIED BY 'hunter2'
        PREPARE p FROM 'CREATE USER me IDENTIFIED BY ''hunter2'''
        SELECT 1 -- CREATE USER me IDENTIFIED BY 'hunter2'
        """.lines().forEach(sql -> {
            assertThat(Secrets.hidePasswords("SELECT 'kept';\n" + sql))
                    .doesNotContain("hunter2")
                    .contains("'kept'", Secrets.HIDDEN);
            assertThat(Secrets.hideAllThatMayBeSecret(sql)).doesNotContain("hunter2");
        });
        assertThat(Secrets.hideAllThatMayBeSecret("INSERT INTO u (id, passwd) VALUES (1, SHA2('hunter2', 256))"))
                .isEqualTo("INSERT INTO u (id, passwd) VALUES (1, SHA2(<hidden>, 256))");
    }

    @Test
    void aHiddenPasswordCannotBeRunAndOtherTextStays() {
        assertThat(Secrets.hidePasswords("CREATE USER 'me'@'%' IDENTIFIED BY 'x' ATTRIBUTE '{}'"))
                .isEqualTo("CREATE USER 'me'@'%' IDENTIFIED BY <hidden> ATTRIBUTE '{}'");
        String harmless =
                "-- the password isn't set\nSELECT password FROM u WHERE name = 'Ann' AND url = 'https://a.example/b'";
        assertThat(Secrets.hidePasswords(harmless)).isEqualTo(harmless);
    }
}
