package org.shardscope.app.sqltext;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.shardscope.engine.sql.Dialect;

class SecretsTest {
    private static String hidden(String sql) {
        return Secrets.hideValues(sql, Dialect.MYSQL, 80);
    }

    @Test
    void aQuoteInACommentOrANameUncoversNoValue() {
        assertThat(hidden("/* user's job */ UPDATE account SET password = 'hunter2' WHERE id = 1"))
                .isEqualTo("UPDATE account SET password = ? WHERE id = ?");
        assertThat(hidden("SELECT `it's`, \"hunter2\" -- hunter2\nFROM t /*! WHERE pin = x'1234' */"))
                .isEqualTo("SELECT `it's`, ? FROM t WHERE pin = ?");
        assertThat(hidden("INSERT INTO t VALUES (4111111111111111, 'cut off: hunter2"))
                .isEqualTo("INSERT INTO t VALUES (?,?");
    }

    @Test
    void aDefinitionKeepsItsLengths() {
        assertThat(hidden("ALTER TABLE t ADD a VARCHAR(20) DEFAULT 'x'"))
                .isEqualTo("ALTER TABLE t ADD a VARCHAR(20) DEFAULT ?");
        assertThat(hidden("CREATE TABLE c SELECT * FROM t WHERE pin = 1234")).endsWith("pin = ?");
    }
}
