package org.shardscope.app.sqltext;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.shardscope.client.sql.NotSent;
import org.shardscope.client.sql.ReadOnlyAwareSession;
import org.shardscope.client.sql.ResultColumn;
import org.shardscope.client.sql.ResultSink;
import org.shardscope.client.sql.SqlFailure;
import org.shardscope.client.sql.SqlSession;

/** What a read-only session sends to a stand-in that answers as Vitess 24 does. */
class ReadOnlyOnVtgateTest {
    private static final String BEGIN = "START TRANSACTION READ ONLY";

    private final Vtgate own = new Vtgate();
    private final Vtgate side = new Vtgate();
    private final SqlSession session =
            new ReadOnlyAwareSession(own, "shop@replica", () -> side, () -> true, new ParsingJudge());

    private static final class Vtgate implements SqlSession {
        final List<String> sent = new ArrayList<>();
        boolean shardDown;

        @Override
        public void run(String sql, ResultSink sink) throws SqlFailure {
            if (sql.startsWith("SELECT @@version")) {
                answer(sink, "8.4.6-Vitess", "");
                return;
            }
            if (sql.equals("SELECT @@transaction_mode")) {
                answer(sink, "MULTI");
                return;
            }
            sent.add(sql);
            if (sql.startsWith("VEXPLAIN PLAN")) {
                // A routing rule sends the table "old" to a view of another keyspace.
                answer(
                        sink,
                        "{\"OperatorType\": \"Route\", \"Keyspace\": {\"Name\": \"moved\"}, \"Query\": \"%s\"}"
                                .formatted(sql.substring(14).replace("old", "writing_view")));
            } else if (sql.contains("information_schema.routines")) {
                if (shardDown) {
                    throw new SqlFailure("no healthy tablet available", 1105, false);
                }
                if (sql.contains("'writing_view'")) {
                    answer(sink, "vt_moved", "writing_view", "");
                }
                for (String function : List.of("reading_function", "writing_function")) {
                    if (sql.contains("'" + function + "'")) {
                        answer(sink, "vt_moved", function, "2");
                    }
                }
            } else if (sql.contains("`writing_") && sent.contains(BEGIN)) {
                throw new SqlFailure("Cannot execute statement in a READ ONLY transaction.", 1792, false);
            }
        }

        private static void answer(ResultSink sink, String... row) {
            sink.columns(Stream.of(row)
                    .map(_ -> new ResultColumn("", "VARCHAR", ResultColumn.Kind.TEXT))
                    .toList());
            sink.row(Stream.of(row).map(value -> value.getBytes(UTF_8)).toArray(byte[][]::new));
        }

        @Override
        public boolean isAlive() {
            return true;
        }

        @Override
        public void cancel() {}

        @Override
        public boolean inTransaction() {
            return false;
        }

        @Override
        public void close() {}
    }

    private List<String> sentFor(String sql) throws SqlFailure {
        own.sent.clear();
        side.sent.clear();
        session.execute(sql, 0);
        return own.sent;
    }

    @Test
    void aReadThatCannotWriteHasNoTransactionToTimeOut() throws SqlFailure {
        for (String sql : List.of("SELECT SLEEP(40) FROM orders", "SELECT reading_function(1, id) FROM orders")) {
            assertThat(sentFor(sql)).containsExactly(sql);
            assertThat(side.sent).contains("USE `moved[-]@replica`");
        }
        assertThat(side.sent).anyMatch(probe -> probe.endsWith("`vt_moved`.`reading_function`(NULL, NULL) LIMIT 0"));
    }

    @Test
    void watchingCostsNoFurtherStatement() throws SqlFailure {
        for (String sql : List.of(
                "SHOW VITESS_TABLETS",
                "SHOW VITESS_THROTTLER STATUS",
                "SHOW VITESS_REPLICATION_STATUS",
                "SHOW ALL SLAVES STATUS",
                "SHOW REPLICA STATUS",
                "SHOW VSCHEMA VINDEXES ON t",
                "SHOW GLOBAL STATUS WHERE Variable_name IN ('Uptime')",
                "SET workload = 'olap'",
                "SELECT NOW(), COUNT(*) FROM performance_schema.threads")) {
            assertThat(sentFor(sql)).containsExactly(sql);
            assertThat(side.sent).isEmpty();
        }
    }

    @Test
    void whatCouldWriteAndWhatIsInDoubtRunsInAReadOnlyTransaction() throws SqlFailure {
        for (String sql : List.of(
                "SELECT writing_function(1, 2)",
                "SELECT * FROM old",
                "SELECT * FROM orders FOR UPDATE",
                "SET @a = writing_function(1, 2)",
                "DO writing_function(1, 2)",
                "SHOW TABLES WHERE writing_function(1, 2)",
                "VEXPLAIN TRACE SELECT * FROM old")) {
            assertThat(sentFor(sql)).containsExactly(BEGIN, sql, "ROLLBACK");
        }
        side.shardDown = true;
        assertThat(sentFor("SELECT * FROM orders")).startsWith(BEGIN);
        assertThat(sentFor("BEGIN")).containsExactly(BEGIN);
    }

    @Test
    void aWriteIsNotSent() {
        for (String sql : List.of("DELETE FROM orders", "DROP TABLE orders", "SELECT NEXT 1 VALUES FROM ids")) {
            assertThatThrownBy(() -> sentFor(sql)).isInstanceOf(NotSent.class);
            assertThat(own.sent).isEmpty();
        }
    }
}
